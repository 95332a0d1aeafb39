// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeExecution_h
#define segtreeExecution_h

#include <cstddef>
#include <functional>
#include <string>

namespace itk
{
class MultiThreaderBase;
class ProcessObject;

namespace segtree
{
/** The threads of an algorithm, and the receivers of its progress and warnings. */
class Execution
{
public:
  /** Called on the thread that started the work. It may throw to abort the work. */
  using ProgressCallback = std::function<void(double)>;
  using WarningCallback = std::function<void(const std::string &)>;

  /** Called on the thread that started the work, with a description of its state, such as the training loss. */
  using StatusCallback = std::function<void(const std::string &)>;

  /** Uses one thread, and discards progress and warnings. */
  Execution() = default;

  Execution(MultiThreaderBase * threader, ProgressCallback progress, WarningCallback warning);

  /** Uses the work units, progress events, abort flag and warning output of `filter`. */
  explicit Execution(ProcessObject & filter);

  /** Sets a callback that filters poll on their calling thread, for example for Ctrl-C in Python. True aborts them. */
  static void
  SetInterruptCheck(bool (*isInterrupted)());

  /** Returns a copy that maps its progress to [begin, end] of this object's progress. */
  Execution
  WithProgressRange(double begin, double end) const;

  /** Returns a copy for step `index` of `count` equal steps. */
  Execution
  WithProgressStep(size_t index, size_t count) const
  {
    return WithProgressRange(static_cast<double>(index) / static_cast<double>(count),
                             static_cast<double>(index + 1) / static_cast<double>(count));
  }

  Execution
  WithoutProgress() const;

  Execution
  WithStatusCallback(StatusCallback status) const;

  Execution
  WithOneThread() const
  {
    Execution serial = *this;
    serial.m_WorkerCount = 1;
    return serial;
  }

  /** Returns a copy for use inside a task: it has one thread, reports no progress and serialises warnings. */
  Execution
  ForNestedTask() const;

  unsigned int
  GetWorkerCount() const
  {
    return m_WorkerCount;
  }

  /** Runs task(0) to task(count - 1) in parallel, with progress. Rethrows the exception of the lowest failing index. */
  void
  ForEach(size_t count, const std::function<void(size_t)> & task) const;

  /** Like ForEach, for parallel tasks: a single task gets all threads, and multiple tasks get one each. */
  void
  ForEachNested(size_t count, const std::function<void(size_t, const Execution &)> & task) const;

  /** Runs task(begin, end) over [0, count) in chunks of size `grain`, independent of the number of threads. */
  void
  ForEachRange(size_t count, size_t grain, const std::function<void(size_t, size_t)> & task) const;

  void
  ReportProgress(double fraction) const;

  /** The status accompanies the following progress reports. An empty one clears it. */
  void
  ReportStatus(const std::string & status) const;

  void
  Warn(const std::string & message) const;

private:
  double
  MapFraction(double fraction) const
  {
    return (1 - fraction) * m_ProgressBegin + fraction * m_ProgressEnd;
  }

  MultiThreaderBase * m_Threader{};
  unsigned int        m_WorkerCount{ 1 };
  ProgressCallback    m_Progress;
  WarningCallback     m_Warning;
  StatusCallback      m_Status;
  /** Called on any thread, even if progress is not reported. It may throw to abort the work. */
  std::function<void()> m_CheckInterrupt;
  double                m_ProgressBegin{ 0 };
  double                m_ProgressEnd{ 1 };
};

/** The chunk size for simple loops over pixels. */
constexpr size_t PixelGrain = 16384;
} // namespace segtree
} // namespace itk

#endif
