// SPDX-License-Identifier: Apache-2.0
#ifndef itkCutMacro_h
#define itkCutMacro_h

#include "segtreeCut.h"

/** Declares the methods that select where a filter cuts its tree, stored in the member `segtree::Cut m_Cut`. The last
 * setter called takes effect, and the getters of the other criteria return 0. */
#define itkCutMacro()                                                               \
  void SetNumberOfRegions(SizeValueType regionCount)                                \
  {                                                                                 \
    this->SetCut({ segtree::Cut::By::Regions, static_cast<double>(regionCount) });  \
  }                                                                                 \
  SizeValueType GetNumberOfRegions() const                                          \
  {                                                                                 \
    return static_cast<SizeValueType>(m_Cut.GetValueIf(segtree::Cut::By::Regions)); \
  }                                                                                 \
  void SetLevel(double level)                                                       \
  {                                                                                 \
    this->SetCut({ segtree::Cut::By::Level, level });                               \
  }                                                                                 \
  double GetLevel() const                                                           \
  {                                                                                 \
    return m_Cut.GetValueIf(segtree::Cut::By::Level);                               \
  }                                                                                 \
  void SetStage(unsigned int stage)                                                 \
  {                                                                                 \
    this->SetCut({ segtree::Cut::By::Stage, static_cast<double>(stage) });          \
  }                                                                                 \
  unsigned int GetStage() const                                                     \
  {                                                                                 \
    return static_cast<unsigned int>(m_Cut.GetValueIf(segtree::Cut::By::Stage));    \
  }                                                                                 \
  void UseBestLevel()                                                               \
  {                                                                                 \
    this->SetCut({});                                                               \
  }                                                                                 \
  ITK_MACROEND_NOOP_STATEMENT

#endif
