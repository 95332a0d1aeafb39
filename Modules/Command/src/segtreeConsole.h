// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeConsole_h
#define segtreeConsole_h

#include "itkMultiThreaderBase.h"
#include "segtreeExecution.h"
#include "segtreeTables.h"
#include "segtreeTimeEstimator.h"

#include <chrono>
#include <mutex>
#include <set>

namespace itk::segtree
{
/** Owns the command's threads, writes results to standard output, and warnings and progress to standard error. During
 * its lifetime, the output of third-party libraries is discarded, so that an invalid file causes one error line. */
class Console
{
public:
  /** A `threadCount` of 0 selects ITK's default. */
  Console(unsigned int threadCount, bool quiet);
  ~Console();
  Console(const Console &) = delete;
  Console &
  operator=(const Console &) = delete;

  /** The progress bar appears after a delay, with the remaining time and the status. It is redrawn on a terminal, and
   * otherwise printed every 5 s. */
  Execution
  StartActivity(const std::string & activity);

  /** A repeated message is printed once. */
  void
  Warn(const std::string & message);

  /** Prints even in quiet mode. */
  void
  PrintError(const std::string & message);

  /** Throws if standard output cannot be written. */
  void
  Print(const std::string & text);

  /** Separates the tables by an empty line. */
  void
  Print(const std::vector<TextTable> & tables);

private:
  void
  DrawProgressBar(const std::string & activity, double fraction);
  void
  EraseProgressBar();

  MultiThreaderBase::Pointer m_Threader;
  /** Duplicates of the standard file descriptors. */
  int                                   m_Output;
  int                                   m_Error;
  bool                                  m_IsQuiet;
  std::set<std::string>                 m_ShownWarnings;
  bool                                  m_IsTerminal{};
  bool                                  m_IsBarDrawn{};
  std::chrono::steady_clock::time_point m_NextDraw;
  TimeEstimator                         m_TimeEstimator;
  std::string                           m_Status;
  std::mutex                            m_Mutex;
};
} // namespace itk::segtree

#endif
