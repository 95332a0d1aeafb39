// SPDX-License-Identifier: Apache-2.0
#include "itkMacro.h"
#include "segtreeCommandLine.h"
#include "segtreeParameterNames.h"
#include "segtreeSignals.h"
#include "segtreeTables.h"

#include <iostream>

int
main(int argc, char ** argv)
{
  const auto reportFailure = [](const char * message) {
    std::cerr << "segtree: error: " << itk::segtree::FormatOnOneLine(message) << '\n';
    return EXIT_FAILURE;
  };
  try
  {
    itk::segtree::SetCallingInterface(itk::segtree::Interface::Command);
    itk::segtree::InstallSignalHandlers();
    const int status = itk::segtree::RunCommandLine(argc, argv);
    return std::cout.flush() ? status : reportFailure("cannot write to standard output");
  }
  catch (const itk::ExceptionObject & error)
  {
    return reportFailure(error.GetDescription());
  }
  catch (const std::bad_alloc &)
  {
    return reportFailure("there is not enough memory; segtree-blockwise segments a volume block by block, from Zarr");
  }
  catch (const std::exception & error)
  {
    return reportFailure(error.what());
  }
}
