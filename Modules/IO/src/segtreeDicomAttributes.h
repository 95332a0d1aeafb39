// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDicomAttributes_h
#define segtreeDicomAttributes_h

#include "segtreeDicomDataSet.h"

/** The attributes in use, by their keywords in DICOM PS3.6. */
namespace itk::segtree::dicom
{
constexpr std::string_view Utf8CharacterSet = "ISO_IR 192";
constexpr std::string_view SegmentationStorage = "1.2.840.10008.5.1.4.1.1.66.4";

constexpr DicomAttribute SpecificCharacterSet{ 0x0008, 0x0005, gdcm::VR::CS };
constexpr DicomAttribute ImageType{ 0x0008, 0x0008, gdcm::VR::CS };
constexpr DicomAttribute SOPClassUID{ 0x0008, 0x0016, gdcm::VR::UI };
constexpr DicomAttribute SOPInstanceUID{ 0x0008, 0x0018, gdcm::VR::UI };
constexpr DicomAttribute StudyDate{ 0x0008, 0x0020, gdcm::VR::DA };
constexpr DicomAttribute ContentDate{ 0x0008, 0x0023, gdcm::VR::DA };
constexpr DicomAttribute StudyTime{ 0x0008, 0x0030, gdcm::VR::TM };
constexpr DicomAttribute ContentTime{ 0x0008, 0x0033, gdcm::VR::TM };
constexpr DicomAttribute AccessionNumber{ 0x0008, 0x0050, gdcm::VR::SH };
constexpr DicomAttribute Modality{ 0x0008, 0x0060, gdcm::VR::CS };
constexpr DicomAttribute Manufacturer{ 0x0008, 0x0070, gdcm::VR::LO };
constexpr DicomAttribute ReferringPhysicianName{ 0x0008, 0x0090, gdcm::VR::PN };
constexpr DicomAttribute CodeValue{ 0x0008, 0x0100, gdcm::VR::SH };
constexpr DicomAttribute CodingSchemeDesignator{ 0x0008, 0x0102, gdcm::VR::SH };
constexpr DicomAttribute CodeMeaning{ 0x0008, 0x0104, gdcm::VR::LO };
constexpr DicomAttribute SeriesDescription{ 0x0008, 0x103e, gdcm::VR::LO };
constexpr DicomAttribute ManufacturerModelName{ 0x0008, 0x1090, gdcm::VR::LO };
constexpr DicomAttribute ReferencedSeriesSequence{ 0x0008, 0x1115, gdcm::VR::SQ };
constexpr DicomAttribute ReferencedInstanceSequence{ 0x0008, 0x114a, gdcm::VR::SQ };
constexpr DicomAttribute ReferencedSOPClassUID{ 0x0008, 0x1150, gdcm::VR::UI };
constexpr DicomAttribute ReferencedSOPInstanceUID{ 0x0008, 0x1155, gdcm::VR::UI };
constexpr DicomAttribute ReferencedFrameNumber{ 0x0008, 0x1160, gdcm::VR::IS };
constexpr DicomAttribute SourceImageSequence{ 0x0008, 0x2112, gdcm::VR::SQ };
constexpr DicomAttribute DerivationImageSequence{ 0x0008, 0x9124, gdcm::VR::SQ };
constexpr DicomAttribute DerivationCodeSequence{ 0x0008, 0x9215, gdcm::VR::SQ };
constexpr DicomAttribute PatientName{ 0x0010, 0x0010, gdcm::VR::PN };
constexpr DicomAttribute PatientID{ 0x0010, 0x0020, gdcm::VR::LO };
constexpr DicomAttribute PatientBirthDate{ 0x0010, 0x0030, gdcm::VR::DA };
constexpr DicomAttribute PatientSex{ 0x0010, 0x0040, gdcm::VR::CS };
constexpr DicomAttribute SequenceName{ 0x0018, 0x0024, gdcm::VR::SH };
constexpr DicomAttribute SliceThickness{ 0x0018, 0x0050, gdcm::VR::DS };
constexpr DicomAttribute SpacingBetweenSlices{ 0x0018, 0x0088, gdcm::VR::DS };
constexpr DicomAttribute DeviceSerialNumber{ 0x0018, 0x1000, gdcm::VR::LO };
constexpr DicomAttribute SoftwareVersions{ 0x0018, 0x1020, gdcm::VR::LO };
constexpr DicomAttribute ImagerPixelSpacing{ 0x0018, 0x1164, gdcm::VR::DS };
constexpr DicomAttribute NominalScannedPixelSpacing{ 0x0018, 0x2010, gdcm::VR::DS };
constexpr DicomAttribute StudyInstanceUID{ 0x0020, 0x000d, gdcm::VR::UI };
constexpr DicomAttribute SeriesInstanceUID{ 0x0020, 0x000e, gdcm::VR::UI };
constexpr DicomAttribute StudyID{ 0x0020, 0x0010, gdcm::VR::SH };
constexpr DicomAttribute SeriesNumber{ 0x0020, 0x0011, gdcm::VR::IS };
constexpr DicomAttribute InstanceNumber{ 0x0020, 0x0013, gdcm::VR::IS };
constexpr DicomAttribute ImagePositionPatient{ 0x0020, 0x0032, gdcm::VR::DS };
constexpr DicomAttribute ImageOrientationPatient{ 0x0020, 0x0037, gdcm::VR::DS };
constexpr DicomAttribute FrameOfReferenceUID{ 0x0020, 0x0052, gdcm::VR::UI };
constexpr DicomAttribute PositionReferenceIndicator{ 0x0020, 0x1040, gdcm::VR::LO };
constexpr DicomAttribute FrameContentSequence{ 0x0020, 0x9111, gdcm::VR::SQ };
constexpr DicomAttribute PlanePositionSequence{ 0x0020, 0x9113, gdcm::VR::SQ };
constexpr DicomAttribute PlaneOrientationSequence{ 0x0020, 0x9116, gdcm::VR::SQ };
constexpr DicomAttribute DimensionIndexValues{ 0x0020, 0x9157, gdcm::VR::UL };
constexpr DicomAttribute DimensionOrganizationUID{ 0x0020, 0x9164, gdcm::VR::UI };
constexpr DicomAttribute DimensionIndexPointer{ 0x0020, 0x9165, gdcm::VR::AT };
constexpr DicomAttribute FunctionalGroupPointer{ 0x0020, 0x9167, gdcm::VR::AT };
constexpr DicomAttribute DimensionOrganizationSequence{ 0x0020, 0x9221, gdcm::VR::SQ };
constexpr DicomAttribute DimensionIndexSequence{ 0x0020, 0x9222, gdcm::VR::SQ };
constexpr DicomAttribute SamplesPerPixel{ 0x0028, 0x0002, gdcm::VR::US };
constexpr DicomAttribute PhotometricInterpretation{ 0x0028, 0x0004, gdcm::VR::CS };
constexpr DicomAttribute NumberOfFrames{ 0x0028, 0x0008, gdcm::VR::IS };
constexpr DicomAttribute Rows{ 0x0028, 0x0010, gdcm::VR::US };
constexpr DicomAttribute Columns{ 0x0028, 0x0011, gdcm::VR::US };
constexpr DicomAttribute PixelSpacing{ 0x0028, 0x0030, gdcm::VR::DS };
constexpr DicomAttribute BitsAllocated{ 0x0028, 0x0100, gdcm::VR::US };
constexpr DicomAttribute BitsStored{ 0x0028, 0x0101, gdcm::VR::US };
constexpr DicomAttribute HighBit{ 0x0028, 0x0102, gdcm::VR::US };
constexpr DicomAttribute PixelRepresentation{ 0x0028, 0x0103, gdcm::VR::US };
constexpr DicomAttribute RescaleIntercept{ 0x0028, 0x1052, gdcm::VR::DS };
constexpr DicomAttribute RescaleSlope{ 0x0028, 0x1053, gdcm::VR::DS };
constexpr DicomAttribute SpatialLocationsPreserved{ 0x0028, 0x135a, gdcm::VR::CS };
constexpr DicomAttribute LossyImageCompression{ 0x0028, 0x2110, gdcm::VR::CS };
constexpr DicomAttribute PixelMeasuresSequence{ 0x0028, 0x9110, gdcm::VR::SQ };
constexpr DicomAttribute PixelValueTransformationSequence{ 0x0028, 0x9145, gdcm::VR::SQ };
constexpr DicomAttribute PurposeOfReferenceCodeSequence{ 0x0040, 0xa170, gdcm::VR::SQ };
constexpr DicomAttribute DetectorInformationSequence{ 0x0054, 0x0022, gdcm::VR::SQ };
constexpr DicomAttribute SegmentationType{ 0x0062, 0x0001, gdcm::VR::CS };
constexpr DicomAttribute SegmentSequence{ 0x0062, 0x0002, gdcm::VR::SQ };
constexpr DicomAttribute SegmentedPropertyCategoryCodeSequence{ 0x0062, 0x0003, gdcm::VR::SQ };
constexpr DicomAttribute SegmentNumber{ 0x0062, 0x0004, gdcm::VR::US };
constexpr DicomAttribute SegmentLabel{ 0x0062, 0x0005, gdcm::VR::LO };
constexpr DicomAttribute SegmentAlgorithmType{ 0x0062, 0x0008, gdcm::VR::CS };
constexpr DicomAttribute SegmentAlgorithmName{ 0x0062, 0x0009, gdcm::VR::LO };
constexpr DicomAttribute SegmentIdentificationSequence{ 0x0062, 0x000a, gdcm::VR::SQ };
constexpr DicomAttribute ReferencedSegmentNumber{ 0x0062, 0x000b, gdcm::VR::US };
constexpr DicomAttribute MaximumFractionalValue{ 0x0062, 0x000e, gdcm::VR::US };
constexpr DicomAttribute SegmentedPropertyTypeCodeSequence{ 0x0062, 0x000f, gdcm::VR::SQ };
constexpr DicomAttribute SegmentsOverlap{ 0x0062, 0x0013, gdcm::VR::CS };
constexpr DicomAttribute ContentLabel{ 0x0070, 0x0080, gdcm::VR::CS };
constexpr DicomAttribute ContentDescription{ 0x0070, 0x0081, gdcm::VR::LO };
constexpr DicomAttribute ContentCreatorName{ 0x0070, 0x0084, gdcm::VR::PN };
constexpr DicomAttribute GridFrameOffsetVector{ 0x3004, 0x000c, gdcm::VR::DS };
constexpr DicomAttribute DoseGridScaling{ 0x3004, 0x000e, gdcm::VR::DS };
constexpr DicomAttribute StructureSetROISequence{ 0x3006, 0x0020, gdcm::VR::SQ };
constexpr DicomAttribute ROINumber{ 0x3006, 0x0022, gdcm::VR::IS };
constexpr DicomAttribute ROIName{ 0x3006, 0x0026, gdcm::VR::LO };
constexpr DicomAttribute ROIContourSequence{ 0x3006, 0x0039, gdcm::VR::SQ };
constexpr DicomAttribute ContourSequence{ 0x3006, 0x0040, gdcm::VR::SQ };
constexpr DicomAttribute ContourGeometricType{ 0x3006, 0x0042, gdcm::VR::CS };
constexpr DicomAttribute ContourData{ 0x3006, 0x0050, gdcm::VR::DS };
constexpr DicomAttribute ReferencedROINumber{ 0x3006, 0x0084, gdcm::VR::IS };
constexpr DicomAttribute SharedFunctionalGroupsSequence{ 0x5200, 0x9229, gdcm::VR::SQ };
constexpr DicomAttribute PerFrameFunctionalGroupsSequence{ 0x5200, 0x9230, gdcm::VR::SQ };
constexpr DicomAttribute PixelData{ 0x7fe0, 0x0010, gdcm::VR::OB };
} // namespace itk::segtree::dicom

#endif
