// Lets a Python callable be the function of an EdgeScorer. It needs NumPyArrays.i.

%{
#include "itkEdgeScorer.h"

namespace
{
class GilLock
{
public:
  GilLock() = default;
  GilLock(const GilLock &) = delete;
  ~GilLock() { PyGILState_Release(m_State); }

private:
  PyGILState_STATE m_State{ PyGILState_Ensure() };
};

void
CallPythonScorer(PyObject * callable, const itk::EdgeBatch & batch, float * scores)
{
  const GilLock                lock;
  const std::vector<float>     rows(batch.features, batch.features + batch.numberOfEdges * batch.numberOfFeatures);
  const swig::SwigVar_PyObject features = ToNumPy(rows, "float32");
  const swig::SwigVar_PyObject result =
    features ? PyObject_CallFunction(callable, "OnI", static_cast<PyObject *>(features),
                                     static_cast<Py_ssize_t>(batch.numberOfFeatures), batch.stage)
             : nullptr;
  std::vector<float> values;
  if (!result || !FromNumPy(result, "float32", values))
  {
    PyErr_Clear();
    throw std::runtime_error("the scorer raised an exception, or returned no array of numbers");
  }
  if (values.size() != batch.numberOfEdges)
  {
    throw std::runtime_error("the scorer returned " + std::to_string(values.size()) + " scores; expected " +
                             std::to_string(batch.numberOfEdges) + ", one for each edge");
  }
  std::copy(values.begin(), values.end(), scores);
}
} // namespace
%}

#ifndef SWIGIMPORTED
%extend itkEdgeScorer {
  // callable(features, feature_count, stage) takes a flat float32 array and returns one score for each edge.
  void SetCallable(PyObject * callable) {
    Py_INCREF(callable);
    const std::shared_ptr<PyObject> owner(callable, [](PyObject * object) {
      const GilLock lock;
      Py_DECREF(object);
    });
    $self->SetFunction([owner](const itk::EdgeBatch & batch, float * scores) {
      CallPythonScorer(owner.get(), batch, scores);
    });
  }
}
#endif
