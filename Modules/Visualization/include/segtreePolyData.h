// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePolyData_h
#define segtreePolyData_h

#include "segtreeCut.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

/** A tree as VTK data, in physical space. docs/formats.md lists the arrays. */
namespace itk::segtree
{
/** Returns smoothed surfaces (contours in 2D) around the nonzero labels. Adjacent regions share their faces. */
vtkSmartPointer<vtkPolyData>
ComputeSurfaces(const Tree & tree, const Partition & partition);

/** As above, for the regions after `mergeCount` merges, with each face's level and boundary probability. */
vtkSmartPointer<vtkPolyData>
ComputeSurfaces(const Tree & tree, size_t mergeCount);

/** Returns a point at the centroid of each region after `mergeCount` merges, and a line per adjacent pair. */
vtkSmartPointer<vtkPolyData>
ComputeGraphLines(const Tree & tree, size_t mergeCount);

/** Returns a point at the centroid of each such region and of each later merge, and a line to its parent. */
vtkSmartPointer<vtkPolyData>
ComputeTreeLines(const Tree & tree, size_t mergeCount);
} // namespace itk::segtree

#endif
