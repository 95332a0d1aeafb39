// SPDX-License-Identifier: Apache-2.0
// The part of `segtree export` that needs VTK, which is slow to load. The command checks the options and starts it.
#include "itksys/SystemTools.hxx"
#include "segtreeClasses.h"
#include "segtreeParameterNames.h"
#include "segtreePolyData.h"
#include "segtreeRendering.h"
#include "segtreeTreeFile.h"

#include <vtkLogger.h>
#include <vtkXMLPolyDataWriter.h>

#include <iostream>

namespace itk::segtree
{
namespace
{
void
WritePolyData(const vtkSmartPointer<vtkPolyData> & data, const std::filesystem::path & path)
{
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  writer->Write();
  const StagedFile file(path);
  file.Write(writer->GetOutputString());
  file.Commit();
}

/** VTK would first try a display, and conda's EGL does not find its own Mesa. */
void
PrepareRendering()
{
  using Tools = itksys::SystemTools;
#ifdef __linux__
  if (!Tools::HasEnv("VTK_DEFAULT_OPENGL_WINDOW"))
  {
    Tools::PutEnv("VTK_DEFAULT_OPENGL_WINDOW=vtkEGLRenderWindow");
  }
#endif
  if (!Tools::HasEnv("__EGL_VENDOR_LIBRARY_DIRS") && Tools::FileIsDirectory(SEGTREE_EGL_VENDORS))
  {
    Tools::PutEnv("__EGL_VENDOR_LIBRARY_DIRS=" SEGTREE_EGL_VENDORS);
  }
}

/** `arguments`: the tree file, Cut::by, Cut::value, "1" for classes, three .vtp paths, and the PNG path or "-". */
void
ExportTree(const std::vector<std::string> & arguments)
{
  if (arguments.size() != 8)
  {
    ThrowError("this program is part of 'segtree export'; run that");
  }
  const Tree   tree = ReadTree(arguments[0]);
  const size_t mergeCount =
    CountMergesBelow(tree, { static_cast<Cut::By>(std::stoi(arguments[1])), std::stod(arguments[2]) }, {});
  const bool asClasses = arguments[3] == "1";
  WritePolyData(asClasses ? ComputeSurfaces(tree, ComputeMostProbableClasses(tree)) : ComputeSurfaces(tree, mergeCount),
                arguments[4]);
  WritePolyData(ComputeGraphLines(tree, mergeCount), arguments[5]);
  WritePolyData(ComputeTreeLines(tree, mergeCount), arguments[6]);
  if (arguments[7] != "-")
  {
    PrepareRendering();
    const StagedFile file(arguments[7]);
    file.Write(
      RenderSurfaces(tree, asClasses ? ComputeMostProbableClasses(tree) : ComputePartitionAfter(tree, mergeCount)));
    file.Commit();
  }
}
} // namespace
} // namespace itk::segtree

int
main(int argc, char ** argv)
{
  try
  {
    itk::segtree::SetCallingInterface(itk::segtree::Interface::Command);
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    itk::segtree::ExportTree({ argv + 1, argv + argc });
    return EXIT_SUCCESS;
  }
  catch (const itk::ExceptionObject & error)
  {
    std::cout << error.GetDescription();
  }
  catch (const std::exception & error)
  {
    std::cout << error.what();
  }
  return EXIT_FAILURE;
}
