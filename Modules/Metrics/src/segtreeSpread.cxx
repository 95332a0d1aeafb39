// SPDX-License-Identifier: Apache-2.0
#include "segtreeSpread.h"

namespace itk::segtree
{
std::vector<double>
SortDefinedValues(std::vector<double> values)
{
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

double
ComputeSortedQuantile(const std::vector<double> & sorted, double quantile)
{
  if (sorted.empty())
  {
    return NAN;
  }
  const double rank = quantile * static_cast<double>(sorted.size() - 1);
  const auto   below = static_cast<size_t>(rank);
  return sorted[below] + (rank - std::floor(rank)) * (sorted[std::min(below + 1, sorted.size() - 1)] - sorted[below]);
}

NamedValues
ComputeSpread(const std::vector<NamedValues> & cases, const std::vector<std::string> & keys)
{
  NamedValues spread;
  for (const std::string & key : keys)
  {
    std::vector<double> values;
    RunningMean         mean;
    for (const NamedValues & caseValues : cases)
    {
      mean.Add(values.emplace_back(GetByKey(caseValues, key)));
    }
    values = SortDefinedValues(std::move(values));
    double squareSum = 0;
    for (const double value : values)
    {
      squareSum += (value - mean.GetValue()) * (value - mean.GetValue());
    }
    const std::array statistics{ mean.GetValue(),
                                 values.size() > 1 ? std::sqrt(squareSum / (mean.weightSum - 1)) : NAN,
                                 ComputeSortedQuantile(values, 0.25),
                                 ComputeSortedQuantile(values, 0.5),
                                 ComputeSortedQuantile(values, 0.75) };
    for (size_t index = 0; index < statistics.size(); ++index)
    {
      spread.emplace_back(key + '_' + SpreadStatistics[index], statistics[index]);
    }
  }
  return spread;
}

NamedValues
AverageValues(const std::vector<NamedValues> & cases)
{
  NamedValues means = cases.front();
  for (auto & [key, value] : means)
  {
    RunningMean mean;
    for (const NamedValues & values : cases)
    {
      mean.Add(GetByKey(values, key));
    }
    value = mean.GetValue();
  }
  return means;
}
} // namespace itk::segtree
