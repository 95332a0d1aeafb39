// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <iostream>

namespace
{
/** Runs each repetition of the tests with the next instruction set that this machine has. */
class InstructionSetListener : public testing::EmptyTestEventListener
{
public:
  InstructionSetListener() { GTEST_FLAG_SET(repeat, static_cast<int>(m_Targets.size())); }

  void
  OnTestIterationStart(const testing::UnitTest &, int iteration) override
  {
    hwy::SetSupportedTargetsForTest(m_Targets[iteration]);
    std::cout << "Instruction set: " << hwy::TargetName(m_Targets[iteration]) << '\n';
  }

private:
  std::vector<int64_t> m_Targets{ hwy::SupportedAndGeneratedTargets() };
};
} // namespace

int
main(int argc, char ** argv)
{
  testing::InitGoogleMock(&argc, argv);
  if (argc > 1 && std::string(argv[1]) == "--each-target")
  {
    testing::UnitTest::GetInstance()->listeners().Append(new InstructionSetListener);
  }
  return RUN_ALL_TESTS();
}
