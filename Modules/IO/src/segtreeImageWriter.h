// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageWriter_h
#define segtreeImageWriter_h

#include "segtreeCut.h"
#include "segtreeReadOptions.h"
#include "segtreeSlicerSegments.h"
#include "segtreeStagedFile.h"

namespace itk::segtree
{
/** Writes in the format of the file's extension. For DICOM SEG, `source` is the referenced DICOM image. */
void
WriteImage(const ImageView & image, const StagedFile & file, const SegmentNames & names = {}, const Path & source = {});

/** Writes labels of any type in the narrowest of 8, 16 and 32 bits that holds them. Throws on a negative one. */
void
WriteLabelImage(const ImageView & labels, SegmentNames names, const StagedFile & file, const Path & source);

/** As WriteLabelImage, for a partition of `tree`. */
void
WriteLabels(const Tree &       tree,
            const Partition &  partition,
            bool               isClassImage,
            const StagedFile & file,
            const Execution &  execution,
            const Path &       source = {});

/** Throws unless `source` is a DICOM image, if `output` is DICOM SEG. */
void
RequireDicomSource(const Path & output, const Path & source);

/** Writes floats, or for PNG and TIFF 16-bit integers in which 65535 is 1. */
void
WriteContourMap(const Tree & tree, const StagedFile & file, const Execution & execution);

/** Writes the boundary probability map, encoded as by WriteContourMap. */
void
WriteBoundaryProbability(const Tree & tree, const StagedFile & file, const Execution & execution);

/** Writes the probability of class `label`, or without one of the foreground, encoded as by WriteContourMap. */
void
WriteClassProbability(const Tree &           tree,
                      std::optional<int64_t> label,
                      const StagedFile &     file,
                      const Execution &      execution);
} // namespace itk::segtree

#endif
