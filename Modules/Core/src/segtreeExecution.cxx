// SPDX-License-Identifier: Apache-2.0
#include "segtreeExecution.h"

#include "itkMultiThreaderBase.h"
#include "itkProcessObject.h"
#include "segtreeFormat.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace itk::segtree
{
namespace
{
void
ReportToFilter(ProcessObject & filter, double fraction)
{
  if (fraction == 0 || fraction >= std::min(filter.GetProgress() + 0.01, 1.0))
  {
    filter.UpdateProgress(std::max(filter.GetProgress(), static_cast<float>(fraction)));
  }
  if (filter.GetAbortGenerateData())
  {
    throw ProcessAborted(filter.GetNameOfClass(), 0);
  }
}

std::atomic<bool (*)()> interruptCheck{ nullptr };

/** Polls interruptCheck on the calling thread, and propagates the result to the worker threads. */
class InterruptMonitor
{
public:
  void
  Check()
  {
    using namespace std::chrono_literals;
    if (!m_IsInterrupted && std::this_thread::get_id() == m_CallingThread && Clock::now() - m_LastPollTime > 50ms)
    {
      m_IsInterrupted = interruptCheck.load()();
      m_LastPollTime = Clock::now();
    }
    if (m_IsInterrupted)
    {
      throw ProcessAborted("SegmentationTrees", 0);
    }
  }

private:
  using Clock = std::chrono::steady_clock;

  std::thread::id   m_CallingThread{ std::this_thread::get_id() };
  Clock::time_point m_LastPollTime{ Clock::now() };
  std::atomic<bool> m_IsInterrupted{ false };
};

void
DisplayWarning(const ProcessObject & filter, const std::string & message)
{
  if (Object::GetGlobalWarningDisplay())
  {
    OutputWindowDisplayWarningText(Format("{}: {}\n", filter.GetNameOfClass(), message).c_str());
  }
}

/** Guided scheduling: each thread takes a batch of consecutive tasks, and batches shrink to balance the load. */
void
RunTasks(const Execution &                   execution,
         MultiThreaderBase *                 threader,
         size_t                              count,
         size_t                              maximumBatchSize,
         const std::function<void(size_t)> & task)
{
  const size_t        workerCount = std::min<size_t>(execution.GetWorkerCount(), count);
  std::atomic<size_t> next{ 0 };
  std::mutex          failureMutex;
  std::exception_ptr  failure;
  size_t              failedIndex = count;
  const auto          callingThread = std::this_thread::get_id();

  const auto runWorker = [&](SizeValueType) {
    for (size_t startedCount = next; startedCount < count; startedCount = next)
    {
      const size_t batchSize = std::clamp<size_t>((count - startedCount) / (4 * workerCount), 1, maximumBatchSize);
      size_t       index = next.fetch_add(batchSize);
      try
      {
        for (const size_t end = std::min(index + batchSize, count); index < end; ++index)
        {
          task(index);
          if (std::this_thread::get_id() == callingThread)
          {
            execution.ReportProgress(static_cast<double>(index + 1) / static_cast<double>(count));
          }
        }
      }
      catch (...)
      {
        next = count;
        const std::scoped_lock lock(failureMutex);
        if (index < failedIndex)
        {
          failedIndex = index;
          failure = std::current_exception();
        }
      }
    }
  };

  if (workerCount > 1)
  {
    threader->ParallelizeArray(0, workerCount, runWorker, nullptr);
  }
  else
  {
    runWorker(0);
  }
  if (failure)
  {
    std::rethrow_exception(failure);
  }
  execution.ReportProgress(1);
}
} // namespace

Execution::Execution(MultiThreaderBase * threader, ProgressCallback progress, WarningCallback warning)
  : m_Threader(threader)
  , m_WorkerCount(std::min(threader->GetNumberOfWorkUnits(), threader->GetMaximumNumberOfThreads()))
  , m_Progress(std::move(progress))
  , m_Warning(std::move(warning))
{}

Execution::Execution(ProcessObject & filter)
  : Execution(
      filter.GetMultiThreader(),
      [&filter](double fraction) { ReportToFilter(filter, fraction); },
      [&filter](const std::string & message) { DisplayWarning(filter, message); })
{
  m_Threader->SetNumberOfWorkUnits(filter.GetNumberOfWorkUnits());
  m_WorkerCount = std::min(filter.GetNumberOfWorkUnits(), m_Threader->GetMaximumNumberOfThreads());
  if (interruptCheck != nullptr)
  {
    m_CheckInterrupt = [monitor = std::make_shared<InterruptMonitor>()] { monitor->Check(); };
  }
  ReportProgress(0);
}

void
Execution::SetInterruptCheck(bool (*isInterrupted)())
{
  interruptCheck = isInterrupted;
}

Execution
Execution::WithProgressRange(double begin, double end) const
{
  Execution result = *this;
  result.m_ProgressBegin = MapFraction(begin);
  result.m_ProgressEnd = MapFraction(end);
  return result;
}

Execution
Execution::WithoutProgress() const
{
  Execution result = *this;
  result.m_Progress = nullptr;
  return result;
}

Execution
Execution::ForNestedTask() const
{
  Execution nested;
  nested.m_CheckInterrupt = m_CheckInterrupt;
  nested.m_Warning = [warning = m_Warning](const std::string & message) {
    static std::mutex      mutex;
    const std::scoped_lock lock(mutex);
    if (warning)
    {
      warning(message);
    }
  };
  return nested;
}

void
Execution::ForEach(size_t count, const std::function<void(size_t)> & task) const
{
  RunTasks(*this, m_Threader, count, 1, task);
}

void
Execution::ForEachNested(size_t count, const std::function<void(size_t, const Execution &)> & task) const
{
  ForEach(count, [&](size_t index) { task(index, count == 1 ? *this : ForNestedTask()); });
}

void
Execution::ForEachRange(size_t count, size_t grain, const std::function<void(size_t, size_t)> & task) const
{
  // Large batches keep several threads from faulting on the same huge page of a new array.
  constexpr size_t MaximumBatchSize = 128;
  RunTasks(*this, m_Threader, (count + grain - 1) / grain, MaximumBatchSize, [&](size_t chunk) {
    task(chunk * grain, std::min(count, (chunk + 1) * grain));
  });
}

void
Execution::ReportProgress(double fraction) const
{
  if (m_CheckInterrupt)
  {
    m_CheckInterrupt();
  }
  if (m_Progress)
  {
    m_Progress(MapFraction(fraction));
  }
}

Execution
Execution::WithStatusCallback(StatusCallback status) const
{
  Execution copy = *this;
  copy.m_Status = std::move(status);
  return copy;
}

void
Execution::ReportStatus(const std::string & status) const
{
  if (m_Status)
  {
    m_Status(status);
  }
}

void
Execution::Warn(const std::string & message) const
{
  if (m_Warning)
  {
    m_Warning(message);
  }
}
} // namespace itk::segtree
