#include <QClipboard>
#include <QTableView>

#include "tests/support/every_operation.h"
#include "tests/ui/window_test.h"
#include "ui/panels/method_panel.h"
#include "ui/panels/report_display.h"
#include "ui/panels/step_controls.h"

namespace fscope::ui {
namespace {

/// These walk the lists of steps and methods, and so cover a new one with no new code.
using EveryOperation = WindowTest;

TEST_F(EveryOperation, EachStepIsListedAndItsFieldsLeadToItsExample) {
  open(testing::exampleData(), "data.tif");
  const Recipe first = user->document().settledRecipe();
  const QString factors = write("factors.tif", testing::exampleFactors());
  for (Operation example : testing::exampleSteps(factors.toStdString())) {
    SCOPED_TRACE(aboutOf(example).name);
    const Job job(user->document().job().data(), Recipe(first).add(example));
    const FormFields wanted = fieldsOf(example, job);
    const std::vector<StepOffer> offers = offersOf(example);
    ASSERT_TRUE(user->document().edit(first));
    if (offers.empty())
      user->document().addStep(allSteps()[example.index()]);
    else
      user->trigger(controlName("add", offers.front().caption));
    if (fileOf(example) != nullptr) user->answerFileDialog(factors);
    ASSERT_FALSE(wanted.empty());
    for (const FormField& field : wanted) user->enter(controlName("step", field.label), field.value);

    const Document& document = user->document();
    Operation edited = document.recipe().steps.at(document.selectedStep()).operation;
    ASSERT_EQ(edited.index(), example.index());
    const FormFields found = fieldsOf(edited, document.job());
    EXPECT_TRUE(std::ranges::equal(found, wanted, {}, &FormField::value, &FormField::value));
    EXPECT_NE(describe(edited, document.job()), "");
    EXPECT_EQ(staleness(*user), "");
    EXPECT_THAT(user->notices(), ::testing::AnyOf("", Says("peaks stand")));
  }
}

TEST_F(EveryOperation, EachMethodShowsWhatTheEngineFinds) {
  open(testing::exampleData(2), "other.tif");
  const Array other = user->document().job().data();
  Engine engine({.device = "cpu"});
  for (const Method& method : testing::exampleMethods()) {
    if (!MethodPanel::shows(method)) continue;
    SCOPED_TRACE(method.name());
    const MethodInfo& info = method.info();
    open(testing::exampleDataFor(method), say("{}.tif", method.name()));
    const Document& data = user->document();
    user->fillIn(method, "other.tif");
    EXPECT_EQ(user->notices(), "");
    const std::vector<Array> others = testing::exampleOthers(method, other);
    const Report report = engine.measure(method, {data.job(), others});
    for (const Report::Value& value : engine.measure(method, {data.job(), others, !info.measures}).values)
      EXPECT_THAT(user->textOf("methodNote"), Says(capitalised(info.measures ? value.title : "")));
    if (report.curve) {
      const double wanted = chartOf(report).curves.at(0).y.at(2);
      EXPECT_NEAR(user->find<CurvePlot>("methodPlot").chart().curves.at(0).y.at(2) / wanted, 1, 1e-7);
    }
    if (report.table && !report.curve) {
      EXPECT_EQ(user->find<QTableView>("methodTable").model()->rowCount(), report.table->rows());
    }
    if (report.image.empty()) continue;
    user->click("methodCommand");
    user->click("methodOpen");
    EXPECT_LT(largestDifference(user->document().job().data(), report.image), 1e-9);
    runShell(QApplication::clipboard()->text() + (report.holds ? "" : "; test $? = 3"));
    EXPECT_LT(
        largestDifference(readFile(toPath(path(say("{0}-{0}.tif", method.name())))).array, report.image),
        1e-9);
  }
}

}  // namespace
}  // namespace fscope::ui
