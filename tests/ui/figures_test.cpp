#include <QImage>
#include <QSpinBox>
#include <QXmlStreamReader>
#include <random>

#include "tests/ui/window_test.h"
#include "ui/model/quantities.h"
#include "ui/plots/colour_bar.h"

namespace fscope::ui {
namespace {

class Figures : public WindowTest {
 protected:
  /// Of the picture that was last clicked, with these boxes switched.
  QImage save(const QString& name, const QStringList& boxes = {}) {
    user->trigger("exportFigure");
    for (const QString& box : boxes) user->click("figure" + box);
    user->click("accept");
    user->answerFileDialog(path(name));
    return QImage(path(name));
  }

  QStringList wordsOfSvg(const QString& name) const {
    QStringList words;
    QXmlStreamReader reader(contentOfFile(path(name)));
    while (!reader.atEnd()) {
      if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
        words << reader.readElementText();
    }
    EXPECT_FALSE(reader.hasError());
    return words;
  }
};

TEST_F(Figures, HaveTheirPictureColourBarAndScaleBar) {
  open(wavesOf({64, 64}, {{{0, 1}}}));
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  user->choose("colourMap", "turbo");
  for (const char* name : {"figure.png", "figure.pdf", "figure.svg"}) save(name);
  EXPECT_THAT(contentOfFile(path("figure.svg")),
              ::testing::AllOf(Says("<svg"), Says("<image"), Says(">x (px)<")));
  EXPECT_THAT(contentOfFile(path("figure.pdf")),
              ::testing::AllOf(Says("%PDF"), Says("/Subtype /Image"), Says("/Font")));
  const QImage figure(path("figure.png"));
  const auto runsOfColour = [&](int row) {
    int runs = 0;
    for (int column = 1; column < figure.width(); ++column) {
      const auto isColoured = [&](int at) { return figure.pixelColor(at, row).saturation() > 60; };
      runs += isColoured(column) && !isColoured(column - 1) ? 1 : 0;
    }
    return runs;
  };
  EXPECT_EQ(runsOfColour(figure.height() / 3), 2);
  int mostRuns = 0;
  for (int row = figure.height() / 2; row < figure.height(); ++row)
    mostRuns = std::max(mostRuns, runsOfColour(row));
  EXPECT_GT(mostRuns, 2) << "the scale bar interrupts the picture";
  EXPECT_EQ(figure.pixelColor(1, 1), QColor(Qt::white));
}

TEST_F(Figures, TakeTheirSizeTextAnInsetAndLabelledSpots) {
  open(wavesOf({128, 128}, {{{0, 16}, 3}, {{20, 0}, 2}}, 5, 0.1));
  user->type("spacing-x", "0.05 nm");
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  user->trigger("exportFigure");
  user->find<QSpinBox>("figureWidth").setValue(127);
  user->type("figureText", "a <b> & c", false);
  user->keys("Esc");
  const QImage figure = save("figure.png", {"Inset", "SpotLabels"});
  EXPECT_EQ(figure.width(), 5 * 300);
  EXPECT_NEAR(figure.dotsPerMeterX() * 0.0254, 300, 0.1);
  EXPECT_GT(figure.pixelColor(figure.width() * 3 / 5, figure.height() / 8).saturation(), 60) << "the inset";
  EXPECT_EQ(figure.pixelColor(figure.width() / 3, figure.height() / 2).saturation(), 0) << "the image";
  save("figure.svg");
  EXPECT_THAT(wordsOfSvg("figure.svg"),
              ::testing::IsSupersetOf({"0.4 nm", "0.32 nm", "1 nm", "a <b> & c", "Image"}));
  save("plain.svg", {"Axes", "ColourBar", "Title", "ScaleBar", "Inset"});
  EXPECT_EQ(wordsOfSvg("plain.svg"), QStringList{"a <b> & c"});
}

TEST_F(Figures, ABareOneHasAPixelForEachSampleAndItsOwnRange) {
  const Array data = wavesOf({901, 1400}, {}, 0, 1);
  open(data);
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  ASSERT_LT(user->pane(Role::Image).scene().shading.range.high, 1.5) << "pooling narrows the screen's range";
  const QImage figure = save("bare.png", {"Bare"});
  ASSERT_EQ(figure.size(), QSize(1400, 901));
  // The range spans the middle 99.6% of a normal distribution.
  for (int at = 0; at < data.size(); at += 9973)
    EXPECT_NEAR(qGray(figure.pixel(at % 1400, at / 1400)),
                std::clamp(127.5 + data.at(at).real() * 127.5 / 2.878, 0.0, 255.0), 8);
}

TEST_F(Figures, HoldNoHandlesOrCrosshairs) {
  open(wavesOf({9, 40, 40}, {}, 0, 1));
  user->click("orthogonal");
  user->trigger("add-region");
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  save("figure.svg");
  const QByteArray drawing = contentOfFile(path("figure.svg"));
  EXPECT_EQ(drawing.count("stroke=\"#ffbe28\" stroke-opacity=\"1\""), 1) << "the region";
  EXPECT_EQ(drawing.count("#ffbe28"), 1);
}

TEST_F(Figures, APdfHoldsItsPictureWithoutLoss) {
  open(twoWaves(1));
  save("figure.pdf");
  EXPECT_TRUE(contentOfFile(path("figure.pdf")).contains("/Subtype /Image"));
  EXPECT_FALSE(contentOfFile(path("figure.pdf")).contains("DCTDecode"));
}

TEST(Labels, GiveAMeanNoFinerThanItsScatter) {
  EXPECT_EQ(withScatter(-6.68e-7, 3, 0.571, 2), "0 ± 0.57");
  EXPECT_EQ(withScatter(0.04321, 3, 0.53, 2), "0.04 ± 0.53");
  EXPECT_EQ(withScatter(63.141, 5, 46.113, 3), "63.1 ± 46.1");
  EXPECT_EQ(withScatter(2.5e-9, 3, 0, 2), "2.5e-9 ± 0");
}

/// The value that a reader takes a tick for.
double readTick(QString label, QString common) {
  const auto plain = [](QString words) {
    for (int digit = 0; digit < 10; ++digit) words.replace(superscript(digit), QString::number(digit));
    return words.replace(u'⁻', '-').replace(u'−', '-').remove(' ').toDouble();
  };
  const bool isPower = label.size() > 2 && label[2].unicode() > 127;
  double value = isPower ? std::pow(10, plain(label.mid(2))) : plain(label);
  if (common.startsWith(u'×')) {
    value *= std::pow(10, plain(common.section(' ', 0, 0).mid(3)));
    common = common.section(' ', 1);
  }
  return value + plain(common);
}

TEST(ColourBars, HaveShortLabelsInOneNotationThatReadAsTheirValues) {
  std::mt19937 random(3);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 3000; ++round) {
    const bool logarithmic = round % 2 == 0;
    const double size = std::pow(10, round % 3 == 0 ? between(-200, 200) : between(-6, 9));
    const double low = logarithmic ? size : size * between(-1, 1);
    const Interval range{low, logarithmic ? low * std::pow(10, std::pow(10, between(-3, 1.3)))
                                          : low + size * std::pow(10, between(-9, 1))};
    const ColourTicks found = colourTicksOf(range, logarithmic, 3 + round % 8);
    SCOPED_TRACE(fmt::format("{} to {}, {}", range.low, range.high, found.common));
    ASSERT_GE(found.ticks.size(), 2);
    for (const auto& [value, label] : found.ticks) {
      const double slack = logarithmic ? 1e-6 * value : 1e-4 * (range.high - range.low);
      ASSERT_LE(label.size(), label.contains(u'⁻') ? 6 : 5) << label.toStdString();
      ASSERT_NEAR(readTick(label, found.common), value, slack) << label.toStdString();
      ASSERT_TRUE(value >= range.low - slack && value <= range.high + slack);
    }
  }
}

}  // namespace
}  // namespace fscope::ui
