// SPDX-License-Identifier: Apache-2.0
#include "segtreeConsole.h"

#include "segtreeFormat.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#  include <sanitizer/common_interface_defs.h>
#endif

namespace itk::segtree
{
using namespace std::chrono_literals;

namespace
{
bool
WriteAll(int descriptor, std::string_view text)
{
  for (ssize_t count = 0; !text.empty() && (count = write(descriptor, text.data(), text.size())) > 0;)
  {
    text.remove_prefix(count);
  }
  return text.empty();
}

void
RedirectStandardStreams(int output, int error)
{
  std::cout.flush();
  std::fflush(stdout);
  dup2(output, STDOUT_FILENO);
  dup2(error, STDERR_FILENO);
}

/** Returns, for example, "4:05" or "1:04:05". */
std::string
FormatDuration(double seconds)
{
  const auto total = static_cast<uint64_t>(std::ceil(seconds));
  return total < 3600 ? Format("{}:{:02}", total / 60, total % 60)
                      : Format("{}:{:02}:{:02}", total / 3600, total / 60 % 60, total % 60);
}

size_t
GetTerminalWidth(int descriptor)
{
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void
SendSanitizerReportsTo([[maybe_unused]] intptr_t descriptor)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  __sanitizer_set_report_fd(reinterpret_cast<void *>(descriptor));
#endif
}
} // namespace

Console::Console(unsigned int threadCount, bool quiet)
  : m_Threader(MultiThreaderBase::New())
  , m_Output(dup(STDOUT_FILENO))
  , m_Error(dup(STDERR_FILENO))
  , m_IsQuiet(quiet)
  , m_IsTerminal(isatty(STDERR_FILENO) != 0)
  , m_NextDraw(std::chrono::steady_clock::now() + (m_IsTerminal ? 300ms : 5000ms))
{
  if (threadCount > 0)
  {
    m_Threader->SetMaximumNumberOfThreads(threadCount);
    m_Threader->SetNumberOfWorkUnits(threadCount);
  }
  const int null = open("/dev/null", O_WRONLY);
  RedirectStandardStreams(null, null);
  close(null);
  SendSanitizerReportsTo(m_Error);
}

Console::~Console()
{
  EraseProgressBar();
  RedirectStandardStreams(m_Output, m_Error);
  SendSanitizerReportsTo(STDERR_FILENO);
  close(m_Output);
  close(m_Error);
}

Execution
Console::StartActivity(const std::string & activity)
{
  m_TimeEstimator = {};
  m_Status.clear();
  const Execution execution(
    m_Threader,
    [this, activity](double fraction) { DrawProgressBar(activity, fraction); },
    [this](const std::string & message) { Warn(message); });
  return execution.WithStatusCallback([this](const std::string & status) { m_Status = status; });
}

void
Console::Warn(const std::string & message)
{
  const std::scoped_lock lock(m_Mutex);
  if (!m_IsQuiet && m_ShownWarnings.insert(message).second)
  {
    EraseProgressBar();
    WriteAll(m_Error, "segtree: " + FormatOnOneLine(message) + '\n');
  }
}

void
Console::PrintError(const std::string & message)
{
  const std::scoped_lock lock(m_Mutex);
  EraseProgressBar();
  WriteAll(m_Error, "segtree: error: " + FormatOnOneLine(message) + '\n');
}

void
Console::Print(const std::string & text)
{
  const std::scoped_lock lock(m_Mutex);
  EraseProgressBar();
  if (!WriteAll(m_Output, text))
  {
    ThrowError("cannot write to standard output");
  }
}

void
Console::Print(const std::vector<TextTable> & tables)
{
  std::string text;
  for (const TextTable & table : tables)
  {
    text += (text.empty() ? "" : "\n") + FormatTable(table);
  }
  Print(text);
}

void
Console::DrawProgressBar(const std::string & activity, double fraction)
{
  const auto now = std::chrono::steady_clock::now();
  m_TimeEstimator.AddProgress(std::chrono::duration<double>(now.time_since_epoch()).count(), fraction);
  if (m_IsQuiet || now < m_NextDraw)
  {
    return;
  }
  m_NextDraw = now + (m_IsTerminal ? 100ms : 5000ms);
  // With a status, the line should still fit 80 columns.
  const int         width = m_Status.empty() ? 30 : 5;
  const std::string filled(static_cast<size_t>(fraction * width), '#');
  std::string       line = Format("{} [{:{}}] {:3.0f}%", activity, filled, width, 100 * fraction);
  if (const auto seconds = m_TimeEstimator.EstimateRemainingSeconds())
  {
    line += Format(", {} left", FormatDuration(*seconds));
  }
  line += m_Status.empty() ? "" : ", " + m_Status;
  const std::scoped_lock lock(m_Mutex);
  EraseProgressBar();
  // A line that wraps could not be erased.
  WriteAll(m_Error, m_IsTerminal ? line.substr(0, GetTerminalWidth(m_Error) - 1) : line + '\n');
  m_IsBarDrawn = m_IsTerminal;
}

void
Console::EraseProgressBar()
{
  if (std::exchange(m_IsBarDrawn, false))
  {
    WriteAll(m_Error, "\r\033[K");
  }
}
} // namespace itk::segtree
