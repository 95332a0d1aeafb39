// SPDX-License-Identifier: Apache-2.0
#include "segtreeSignals.h"

#include "segtreeStagedFile.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

namespace itk::segtree
{
namespace
{
/** Cleanup is not async-signal-safe, so the handler forwards the signal to a thread through this pipe. */
std::array<int, 2> signalPipe{};

void
ForwardSignal(int signal)
{
  [[maybe_unused]] const auto written = write(signalPipe[1], &signal, sizeof(signal));
}

void
WaitForSignal()
{
  if (int signal = 0; read(signalPipe[0], &signal, sizeof(signal)) > 0)
  {
    StagedFile::AbandonAll();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}
} // namespace

void
InstallSignalHandlers()
{
  // A closed standard descriptor would be reused by the pipe or by an output. Read-only, it still refuses writes.
  for (const int descriptor : { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO })
  {
    if (fcntl(descriptor, F_GETFD) < 0)
    {
      open("/dev/null", O_RDONLY);
    }
  }
  if (pipe(signalPipe.data()) != 0)
  {
    throw std::system_error(errno, std::generic_category());
  }
  std::thread(WaitForSignal).detach();
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : { SIGINT, SIGTERM, SIGHUP })
  {
    // A signal that nohup or the shell ignores stays ignored.
    if (std::signal(signal, ForwardSignal) == SIG_IGN)
    {
      std::signal(signal, SIG_IGN);
    }
  }
}
} // namespace itk::segtree
