// SPDX-License-Identifier: Apache-2.0
#ifndef itkOptionalMacro_h
#define itkOptionalMacro_h

#include "itkMacro.h"

#include <optional>

/** Set, Get, Has and Unset methods for a member `std::optional<type> m_name`. While it is unset, Get returns 0. */
#define itkOptionalMacro(name, type) \
  void Set##name(type value)         \
  {                                  \
    if (m_##name != value)           \
    {                                \
      m_##name = value;              \
      this->Modified();              \
    }                                \
  }                                  \
  type Get##name() const             \
  {                                  \
    return m_##name.value_or(0);     \
  }                                  \
  bool Has##name() const             \
  {                                  \
    return m_##name.has_value();     \
  }                                  \
  void Unset##name()                 \
  {                                  \
    if (m_##name)                    \
    {                                \
      m_##name.reset();              \
      this->Modified();              \
    }                                \
  }                                  \
  ITK_MACROEND_NOOP_STATEMENT

#endif
