// Lets Ctrl-C, and any other signal whose handler raises, stop a filter.

%{
#include "segtreeExecution.h"

namespace
{
int
Raise(void * exception)
{
  const swig::SwigVar_PyObject owned = static_cast<PyObject *>(exception);
  PyErr_SetObject(reinterpret_cast<PyObject *>(Py_TYPE(static_cast<PyObject *>(owned))), owned);
  return -1;
}

/** The filter's abort reaches Python as a RuntimeError, so the handler's own exception is raised again just after it. */
bool
IsInterrupted()
{
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool             isInterrupted = PyErr_CheckSignals() != 0;
  if (isInterrupted)
  {
    PyObject * type;
    PyObject * exception;
    PyObject * traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    Py_AddPendingCall(Raise, exception);
  }
  PyGILState_Release(state);
  return isInterrupted;
}
} // namespace
%}

%init %{
itk::segtree::Execution::SetInterruptCheck(IsInterrupted);
%}
