// SPDX-License-Identifier: Apache-2.0
#include "itksys/Process.h"
#include "itksys/SystemTools.hxx"
#include "segtreeCommands.h"
#include "segtreeFormat.h"
#include "segtreeImageFormats.h"
#include "segtreeOutputs.h"
#include "segtreeTreeFile.h"

namespace itk::segtree
{
namespace
{
/** Searches the directory of this program, then the PATH. */
std::string
FindExporter(const std::string & programName)
{
  using Tools = itksys::SystemTools;
  const Path  sibling = Path(Tools::GetRealPath(Tools::FindProgram(programName))).replace_filename("segtree-export");
  std::string found = Tools::FindProgram(Tools::FileExists(sibling.string()) ? sibling.string() : "segtree-export");
  if (found.empty())
  {
    ThrowError("export needs the program segtree-export, which is built with VTK and is not in the Python package. Run "
               "'./run build' in a checkout, and use its segtree or put its build/bin on the PATH");
  }
  return found;
}

/** Throws the program's standard output if it fails. */
void
RunProgram(const std::vector<std::string> & arguments)
{
  std::vector<const char *> command(arguments.size() + 1);
  std::ranges::transform(arguments, command.begin(), std::mem_fn(&std::string::c_str));
  const std::unique_ptr<itksysProcess, void (*)(itksysProcess *)> process(itksysProcess_New(), itksysProcess_Delete);
  itksysProcess_SetCommand(process.get(), command.data());
  itksysProcess_Execute(process.get());
  std::string standardOutput;
  char *      data = nullptr;
  int         length = 0;
  while (const int pipe = itksysProcess_WaitForData(process.get(), &data, &length, nullptr))
  {
    standardOutput.append(data, pipe == itksysProcess_Pipe_STDOUT ? length : 0);
  }
  itksysProcess_WaitForExit(process.get(), nullptr);
  if (itksysProcess_GetState(process.get()) != itksysProcess_State_Exited ||
      itksysProcess_GetExitValue(process.get()) != 0)
  {
    ThrowError(standardOutput.empty()
                 ? arguments.front() +
                     " terminated abnormally; --picture needs Mesa or another OpenGL that works without a display"
                 : standardOutput);
  }
}
} // namespace

void
ExportCommand::Run(Console & console) const
{
  cut.Verify();
  ReadTreeGeometry(tree);
  RequirePng(rendering);
  RequireDirectoryName(output);
  const std::vector<Path> outputPaths{ output / "surfaces.vtp", output / "graph.vtp", output / "tree.vtp", rendering };
  RequireSeparateFiles({ tree }, outputPaths);
  std::vector<std::string> arguments{ FindExporter(program),
                                      tree.string(),
                                      Format("{}", static_cast<int>(cut.by)),
                                      Format("{}", cut.value),
                                      classes ? "1" : "0" };
  MakeDirectory(output);
  Outputs outputs;
  for (const Path & path : outputPaths)
  {
    arguments.push_back(path.empty() ? "-" : outputs.Add(path).GetPath().string());
  }
  RunProgram(arguments);
  outputs.Commit();
  console.Warn(Format("{}: surfaces.vtp, graph.vtp and tree.vtp", output.string()));
}
} // namespace itk::segtree
