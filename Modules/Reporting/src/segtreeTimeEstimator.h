// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTimeEstimator_h
#define segtreeTimeEstimator_h

#include <deque>
#include <optional>

namespace itk::segtree
{
/** Estimates the remaining time of an activity from its progress in the last minute. */
class TimeEstimator
{
public:
  /** Records that `fraction` of the activity is complete at the time `seconds`. */
  void
  AddProgress(double seconds, double fraction)
  {
    if (m_Reports.empty() || seconds >= m_Reports.back().seconds + 1)
    {
      m_Reports.push_back({ seconds, fraction });
    }
    while (m_Reports.size() > MinimumReportCount && m_Reports[1].seconds < seconds - 60)
    {
      m_Reports.pop_front();
    }
  }

  /** Returns nothing until the rate is known. The fastest interval is omitted, as it may contain skipped work, such as
   * the training steps before a checkpoint. */
  std::optional<double>
  EstimateRemainingSeconds() const
  {
    if (m_Reports.size() < MinimumReportCount)
    {
      return std::nullopt;
    }
    Report fastest{ 1, -1 };
    for (size_t index = 1; index < m_Reports.size(); ++index)
    {
      const Report interval{ m_Reports[index].seconds - m_Reports[index - 1].seconds,
                             m_Reports[index].fraction - m_Reports[index - 1].fraction };
      fastest = interval.fraction / interval.seconds > fastest.fraction / fastest.seconds ? interval : fastest;
    }
    const double rate = (m_Reports.back().fraction - m_Reports.front().fraction - fastest.fraction) /
                        (m_Reports.back().seconds - m_Reports.front().seconds - fastest.seconds);
    return rate > 1e-7 ? std::optional((1 - m_Reports.back().fraction) / rate) : std::nullopt;
  }

private:
  struct Report
  {
    double seconds;
    double fraction;
  };

  static constexpr size_t MinimumReportCount = 4;

  /** At least one second apart. */
  std::deque<Report> m_Reports;
};
} // namespace itk::segtree

#endif
