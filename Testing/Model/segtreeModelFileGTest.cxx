// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
std::string
FormatGenericModel()
{
  return FormatModel(*LoadModel(GenericModelName));
}

/** Replaces the first `from` in the generic model's JSON by `to`, and returns the parser's error message. */
std::string
GetErrorAfterReplacing(const std::string & from, const std::string & to)
{
  std::string text = FormatGenericModel();
  return GetErrorMessage([&] { ParseModel(text.replace(text.find(from), from.size(), to)); });
}

struct DecimalComma : std::numpunct<char>
{
  char
  do_decimal_point() const override
  {
    return ',';
  }
};
} // namespace

TEST(ModelFile, RoundTripPreservesAllFields)
{
  Model    model = *LoadModel(GenericModelName);
  Recipe & recipe = model.recipes[0];
  recipe.normalization.window = Window{ -160, 240.5 };
  CascadeMerger & merger = *recipe.merger.GetIf<CascadeMerger>();
  merger.cascade.rule = { MergeRule::Mode::Rescore, 0 };
  merger.cascade.stages[0].weights[1] = 1.17549435e-38F;
  merger.training = { 0.03, 17, 0.5, UINT64_MAX };
  model.recipes[1].merger = SingleLinkageMerger();

  const TemporaryDirectory directory;
  WriteModel(model, directory / "model.json");
  const auto loaded = LoadModel(directory / "model.json");
  EXPECT_TRUE(FormatModel(*loaded) == FormatModel(model));
  EXPECT_EQ(loaded->recipes[0].normalization.window.value_or(Window()).high, 240.5);
  const auto * const loadedMerger = loaded->recipes[0].merger.GetIf<CascadeMerger>();
  ASSERT_NE(loadedMerger, nullptr);
  EXPECT_EQ(loadedMerger->cascade.rule.mode, MergeRule::Mode::Rescore);
  EXPECT_EQ(loadedMerger->cascade.stages[0].weights, merger.cascade.stages[0].weights);
  EXPECT_EQ(loadedMerger->training.seed, UINT64_MAX);
  EXPECT_STREQ(loaded->recipes[1].merger.GetName(), SingleLinkageMerger::Name);
}

TEST(ModelFile, IsIndependentOfLocale)
{
  const std::string text = FormatGenericModel();
  const std::locale originalLocale = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  const std::string rewritten = FormatModel(ParseModel(text));
  std::locale::global(originalLocale);
  EXPECT_TRUE(rewritten == text);
}

TEST(ModelFile, ReportsUnknownKeysAndInvalidValues)
{
  using testing::HasSubstr;
  EXPECT_THAT(GetErrorAfterReplacing("\"sigmas\"", "\"sigma\""),
              HasSubstr("recipes[0].boundaries.sigma is not a known key"));
  EXPECT_THAT(GetErrorAfterReplacing("\"dimension\": 2", "\"dimension\": 4"),
              HasSubstr("recipes[0].dimension must be an integer in [2, 3]; got 4"));
  EXPECT_THAT(GetErrorAfterReplacing("once_per_stage", "twice"),
              HasSubstr(R"(mode must be one of ["once_per_stage","rescore"])"));
  EXPECT_THAT(GetErrorAfterReplacing("\"weights\": [", "\"weights\": [1,"),
              HasSubstr("stages[0].weights must be one number for each feature"));
  EXPECT_THAT(GetErrorAfterReplacing("\"weights\": [", "\"weights\": [null,"),
              HasSubstr("weights[0] must be a number"));
  EXPECT_THAT(GetErrorAfterReplacing("\"bias\"", "\"other\""),
              HasSubstr("features[0] must be the name of a known pair feature"));
  EXPECT_THAT(GetErrorAfterReplacing("\"bias\"", "\"min_log_size\""), HasSubstr("must be a unique name"));
  EXPECT_THAT(GetErrorAfterReplacing("\"version\": 1", "\"version\": 3"), HasSubstr("format version 3"));
}

TEST(ModelFile, RejectsNegativeClassLabels)
{
  Model          model = *LoadModel(GenericModelName);
  PixelNetwork & network = model.recipes[0].pixelNetwork.emplace();
  network.spacing = { 1, 1, 1 };
  network.classes = { -1, 0 };
  network.classNames = { "", "" };
  EXPECT_ERROR(ParseModel(FormatModel(model)), "classes[0].label must be an integer in [0, 4294967295]");
}

TEST(ModelFile, ReportsMissingAndMalformedFiles)
{
  const TemporaryDirectory directory;
  const std::string        path = directory / "model.json";
  EXPECT_ERROR(LoadModel(path), "model.json: no such file");
  WriteText(path, FormatGenericModel().substr(0, 500));
  EXPECT_ERROR(LoadModel(path), "model.json: invalid or truncated JSON");
  WriteText(path, R"({"recipes": )" + std::string(200000, '[') + std::string(200000, ']') + R"(, "a": 1, "b": 2})");
  EXPECT_ERROR(LoadModel(path), "not a segtree model");
  WriteText(path, "[1, 2]");
  EXPECT_ERROR(LoadModel(path), "not a segtree model");
  WriteText(path, "\xEF\xBB\xBF" + FormatGenericModel());
  EXPECT_NO_THROW(LoadModel(path)) << "with a UTF-8 byte order mark";
}
} // namespace itk::segtree
