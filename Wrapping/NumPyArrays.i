// Vectors of numbers pass to and from Python as flat NumPy arrays, each by one copy.

%{
#include <vector>

namespace
{
template <typename T>
PyObject *
ToNumPy(const std::vector<T> & values, const char * dtype)
{
  const swig::SwigVar_PyObject numpy = PyImport_ImportModule("numpy");
  const swig::SwigVar_PyObject bytes =
    PyByteArray_FromStringAndSize(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
  return numpy && bytes ? PyObject_CallMethod(numpy, "frombuffer", "Os", static_cast<PyObject *>(bytes), dtype) : nullptr;
}

template <typename T>
bool
FromNumPy(PyObject * object, const char * dtype, std::vector<T> & values)
{
  const swig::SwigVar_PyObject numpy = PyImport_ImportModule("numpy");
  const swig::SwigVar_PyObject array = numpy ? PyObject_CallMethod(numpy, "asarray", "Os", object, dtype) : nullptr;
  const swig::SwigVar_PyObject bytes = array ? PyObject_CallMethod(array, "tobytes", nullptr) : nullptr;
  if (bytes)
  {
    const auto * const first = reinterpret_cast<const T *>(PyBytes_AsString(bytes));
    values.assign(first, first + PyBytes_Size(bytes) / sizeof(T));
  }
  return bytes != nullptr;
}
} // namespace
%}

%define SEGTREE_NUMPY_VECTOR(type, dtype)
%typemap(out) std::vector<type> {
  $result = ToNumPy<type>($1, dtype);
}
%typemap(out) const std::vector<type> & {
  $result = ToNumPy<type>(*$1, dtype);
}
%typemap(in) const std::vector<type> & (std::vector<type> values) {
  if (!FromNumPy($input, dtype, values)) SWIG_fail;
  $1 = &values;
}
%typemap(freearg) const std::vector<type> & "";
%enddef

// A submodule that only imports this one lacks the functions above.
#ifndef SWIGIMPORTED
SEGTREE_NUMPY_VECTOR(unsigned int, "uintc")
SEGTREE_NUMPY_VECTOR(long, "long")
SEGTREE_NUMPY_VECTOR(long long, "longlong")
SEGTREE_NUMPY_VECTOR(float, "float32")
SEGTREE_NUMPY_VECTOR(double, "float64")
#endif
