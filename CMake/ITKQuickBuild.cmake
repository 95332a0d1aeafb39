# Included by ITK's own project. It compiles only the sources that the wheel links, and optimizes fully only those that
# process pixels. An undefined reference to ITK or one of its libraries means that a pattern below omits a source.

# segtree_configure_sources(TARGET... [ONLY PATTERN...] [EXCLUDE PATTERN...] [OPTIMIZE FLAG [MATCHING PATTERN...]]
#                           [UNITY] [SKIP_UNITY PATTERN...])
# A pattern is a regular expression for the whole name of a source, without directory and extension.
function(segtree_configure_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg UNITY OPTIMIZE "ONLY;EXCLUDE;MATCHING;SKIP_UNITY")
  foreach(patterns arg_ONLY arg_EXCLUDE arg_MATCHING arg_SKIP_UNITY)
    list(JOIN ${patterns} | ${patterns})
  endforeach()
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    get_target_property(directory ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      cmake_path(GET source STEM LAST_ONLY name)
      if((arg_ONLY AND NOT name MATCHES "^(${arg_ONLY})$") OR name MATCHES "^(${arg_EXCLUDE})$")
        set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY HEADER_FILE_ONLY ON)
      elseif(name MATCHES "^(${arg_MATCHING})$")
        set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${arg_OPTIMIZE})
      elseif(name MATCHES "^(${arg_SKIP_UNITY})$")
        set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
      endif()
    endforeach()
    # A target may be left without sources.
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    if(NOT arg_MATCHING)
      target_compile_options(${target} PRIVATE ${arg_OPTIMIZE})
    endif()
    if(arg_UNITY)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endforeach()
endfunction()

# VNL only inverts direction matrices here, and computes the eigenvectors of ShapeLabelMapFilter.
function(segtree_configure_vnl)
  set(real "(double|float)")
  set(complex_containers "vnl_(vector|matrix).complex.double--" "vnl_c_vector.double_complex-")
  segtree_configure_sources(
    itkv3p_netlib OPTIMIZE -O0
    ONLY "[ds](axpy|copy|dot|lamch|lartg|nrm2|qrdc|qrsl|rotg?|scal|svdc|swap)" "[dr]_sign" "pow_[dr]i" lsame v3p_netlib_init
         "bal(anc|bak)" cdiv elmhes eltran "hqr2?" pythag "r[gs]" "t(ql|red)[12]")
  segtree_configure_sources(
    itkvnl UNITY OPTIMIZE -O0
    ONLY "vnl_(error|matlab_print_format|matlab_print_scalar)" "vnl_(vector|matrix).(${real}|char|int|long)-"
         "vnl_c_vector.(${real}|[su]?char|u?int|u?long)-" "vnl_(diag_matrix|fortran_copy|matlab_print).${real}-"
         "vnl_vector_fixed.${real}.allsizes-" vnl_copy ${complex_containers}
    SKIP_UNITY vnl_copy ${complex_containers})
  segtree_configure_sources(
    itkvnl_algo UNITY OPTIMIZE -O0
    ONLY "vnl_(determinant|qr|svd).${real}-" "vnl_symmetric_eigensystem.double-" vnl_real_eigensystem)
  segtree_configure_sources(ITKVNLInstantiation OPTIMIZE -O0)
  # VNL's own instantiation of vnl_vector_ref is for 18 element types, and needs vectors and matrices of each.
  file(CONFIGURE OUTPUT vnl_vector_ref.cxx CONTENT [[
#include "vnl/vnl_vector_ref.hxx"
VNL_VECTOR_REF_INSTANTIATE(double);
VNL_VECTOR_REF_INSTANTIATE(float);
]])
  target_sources(itkvnl PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/vnl_vector_ref.cxx)
endfunction()

function(segtree_configure_itk_modules)
  segtree_configure_sources(
    itksys OPTIMIZE -O1 EXCLUDE CommandLineArguments EncodingCXX FStream Glob SystemInformation)
  segtree_configure_sources(
    ITKCommon UNITY OPTIMIZE -O1
    EXCLUDE ".*(Log|Probe|Watcher|Topology|Tensor|Octree|Operator|SpatialFunction).*" "itk(XML)?FileOutputWindow"
            "itk(AnatomicalOrientation|BuildInformation|EquivalencyTable|ExtractImageFilter|SymmetricEigenAnalysis)"
            "itk(MemoryUsageObserver|SmapsFileParser)" "itkNumericTraits(CovariantVector|Point)Pixel")
  segtree_configure_sources(ITKCommon OPTIMIZE -O2 MATCHING "itk(Pool|TBB)MultiThreader")

  # The shape measures need no other source of ITKLabelMap or its dependencies.
  segtree_configure_sources(ITKLabelMap ONLY itkGeometryUtilities)
  segtree_configure_sources(ITKImageIntensity ITKPath ITKSpatialObjects ITKStatistics EXCLUDE ".*")

  # The IO library creates its ImageIO objects without factories, and reads MRC, NRRD and TIFF pixels itself.
  segtree_configure_sources(ITKIOImageBase UNITY ONLY "itk(IOCommon|(Streaming)?ImageIOBase)")
  segtree_configure_sources(ITKIOBMP ITKIOGDCM ITKIOGIPL ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIOPNG ITKIOVTK ONLY "itk.*ImageIO")
  segtree_configure_sources(ITKIOMRC ONLY itkMRCHeaderObject)
  segtree_configure_sources(ITKIONRRD ITKIOTIFF ITKTransform hdf5_hl-static EXCLUDE ".*")
  segtree_configure_sources(ITKMetaIO ONLY "meta(Image|ImageUtils|Object|Utils)")
endfunction()

function(segtree_configure_gdcm)
  segtree_configure_sources(gdcmCommon gdcmDICT gdcmIOD gdcmDSED gdcmMSFF OPTIMIZE -O1
                            UNITY SKIP_UNITY gdcmPrivateDefaultDicts "gdcmJPEG(8|12|16)Codec")
  segtree_configure_sources(gdcmCommon ONLY "gdcm(Directory|Filename|System|Trace|Unpacker12Bits)")
  segtree_configure_sources(gdcmDSED EXCLUDE ".*strict.*" "gdcm(CSAHeader|MrProtocol|PDBHeader)")
  segtree_configure_sources(
    gdcmMSFF
    ONLY "gdcm(Bitmap|Image|Pixmap)(To.*Filter)?" "gdcm(Image|Pixmap)(Reader|Writer)" "gdcmImage(Change.*|Helper)"
         "gdcm(Image|JPEG.*|KAKADU|PVRG|RAW|RLE)Codec" "gdcm.*(Apply|Color)LookupTable" "gdcm(FileExplicit|String)Filter"
         "gdcm(Curve|DataSetHelper|DirectionCosines|LookupTable|Overlay|PhotometricInterpretation|PixelFormat)"
         "gdcm(Rescaler|UIDGenerator)" info io rle)
  # No compressed DICOM is written, and no XML dictionary is read.
  segtree_configure_sources(gdcmjpeg8 gdcmjpeg12 gdcmjpeg16 OPTIMIZE -O0 MATCHING "jc.*" "jfdct.*" "jquant.")
  segtree_configure_sources(ITKEXPAT OPTIMIZE -O0)
  segtree_configure_sources(gdcmopenjp2 OPTIMIZE -O1 MATCHING j2k jp2 pi)
endfunction()

function(segtree_configure_hdf5)
  segtree_configure_sources(hdf5-static OPTIMIZE -O0 EXCLUDE "H5(A|C|D|F|FD|FS|G|HF|I|MP|O|P|S|SM)test" ".*mpio?" H5trace)
  # Chunk lookup, selections, conversions and filters.
  segtree_configure_sources(
    hdf5-static OPTIMIZE -O1
    MATCHING "H5(AC|B|C|FA|FL|MM|PB|SL|VM|checksum)" "H5D(btree|chunk|contig|farray|scatgath|select)"
             "H5F(accum|int|io|query)" "H5FD(int|sec2)" "H5S(all|hyper|select)?" "H5T(bit|conv)"
             "H5Z(fletcher32|nbit|scaleoffset|shuffle)")
  segtree_configure_sources(hdf5_cpp-static UNITY OPTIMIZE -O1)
endfunction()

function(segtree_configure_libraries)
  segtree_configure_vnl()
  segtree_configure_itk_modules()
  segtree_configure_gdcm()
  segtree_configure_hdf5()
  # Header parsers and unused functions. The codecs keep their optimization.
  segtree_configure_sources(itktiff OPTIMIZE -O1 MATCHING "tif_(dir.*|print)")
  segtree_configure_sources(itkjpeg OPTIMIZE -O0 MATCHING "jquant." "j[fi]dct(flt|fst)" jidctred)
  segtree_configure_sources(itkpng OPTIMIZE -O1 MATCHING "png(error|get|pread|set)")
endfunction()

cmake_language(DEFER CALL segtree_configure_libraries)
