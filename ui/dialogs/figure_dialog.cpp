#include "ui/dialogs/figure_dialog.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QImage>
#include <QLineEdit>
#include <QPainter>
#include <QPointer>
#include <QSpinBox>

#include "ui/dialogs/file_prompts.h"
#include "ui/dialogs/prompt.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/screen_fit.h"

namespace fscope::ui {
namespace {

/// A page, as large as there is room.
class FigurePreview : public QWidget {
 public:
  void showFigure(Figure figure) {
    const QSize room = size() * devicePixelRatio();
    figure.pixelRatio = std::min(static_cast<double>(room.width()) / figure.size.width(),
                                 static_cast<double>(room.height()) / figure.size.height());
    page_ = (figure.size * figure.pixelRatio).isEmpty() ? QImage() : toImage(figure);
    update();
  }

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    QRectF area({}, QSizeF(page_.size()).scaled(size(), Qt::KeepAspectRatio));
    area.moveCenter(QRectF(rect()).center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area.toRect(), page_);
  }

 private:
  QImage page_;
};

class FigurePrompt : public Prompt {
 public:
  FigurePrompt(QWidget* parent, const Plane& plane, FigureStyle& style, FigureOrder order)
      : Prompt(parent, "Export figure", "Save…"), style_(style), order_(std::move(order)) {
    const bool isPicture = !plane.isCurve(), isSpectrum = plane.layer == Layer::Spectrum;
    const bool takesInset = isPicture && !isSpectrum && !plane.camera;
    QFormLayout* form = compactForm();
    const auto addSwitch = [&](const QString& caption, const QString& name, bool FigureStyle::* flag,
                               const QString& tip, const std::function<bool()>& applies) {
      auto* box = named(new QCheckBox(caption), "figure" + name, tip);
      box->setChecked(style.*flag);
      connect(box, &QCheckBox::clicked, this, [this, flag](bool on) {
        style_.*flag = on;
        refresh();
      });
      form->addRow(box);
      rules_.emplace_back(box, applies);
    };
    const auto dressed = [this, isPicture](bool applies) {
      return [this, isPicture, applies] { return applies && !(style_.isBare && isPicture); };
    };
    addSwitch("&Axes", "Axes", &FigureStyle::axes, {}, dressed(true));
    addSwitch("C&olour bar", "ColourBar", &FigureStyle::colourBar, {}, dressed(isPicture));
    addSwitch("&Title", "Title", &FigureStyle::title, {}, dressed(true));
    addSwitch("&Marks", "Marks", &FigureStyle::marks, "The region, masks, rulers, peaks and rings",
              dressed(true));
    addSwitch("&Scale bar", "ScaleBar", &FigureStyle::scaleBar, {},
              dressed(isPicture && !plane.column.unit.empty()));
    addSwitch("Spectrum as an &inset", "Inset", &FigureStyle::inset, "As it is zoomed in the window",
              dressed(takesInset));
    addSwitch("&Label spots", "SpotLabels", &FigureStyle::spotLabels,
              "With their periods: those that were picked or chosen in Peaks, or else the three strongest",
              [this, isSpectrum, takesInset, isDressed = dressed(true)] {
                return isDressed() && (isSpectrum || (takesInset && style_.inset));
              });

    auto* words = named(new QLineEdit(style.text), "figureText",
                        "Written in the top left corner, such as a panel's letter");
    words->setMaxLength(200);
    connect(words, &QLineEdit::textEdited, this, [this](const QString& typed) {
      style_.text = typed;
      refresh();
    });
    form->addRow("Te&xt", words);
    rules_.emplace_back(words, dressed(true));
    const auto addNumber = [&](const QString& caption, const QString& name, int FigureStyle::* value,
                               int least, int most, const QString& unit) {
      auto* box = named(new QSpinBox, "figure" + name);
      box->setRange(least, most);
      box->setValue(style.*value);
      box->setSuffix(unit);
      connect(box, &QSpinBox::valueChanged, this, [this, value](int typed) {
        style_.*value = typed;
        refresh();
      });
      form->addRow(caption, box);
      rules_.emplace_back(box, dressed(true));
    };
    addNumber("&Width", "Width", &FigureStyle::width, 40, 300, " mm");
    addNumber("&Resolution", "Dpi", &FigureStyle::dpi, 72, 600, " dpi");
    addSwitch("&Bare, at its own pixels", "Bare", &FigureStyle::isBare,
              "Only the picture, with one pixel for each sample", [isPicture] { return isPicture; });
    form->addRow(size_);
    form->addRow(pushButton("Co&py", "copyFigure", "Put it on the clipboard", [this] {
      order_(
          style_, [](const Figure& figure) { QApplication::clipboard()->setImage(toImage(figure)); }, false);
    }));

    auto* choices = new QWidget;
    choices->setLayout(form);
    QScrollArea* side = scrolling(choices);
    side->setFixedWidth(choices->sizeHint().width() + 16);
    QHBoxLayout* row = rowOf({preview_, side});
    row->setStretch(0, 1);
    row->setSpacing(12);
    content().addLayout(row);
    resize(QSize(860, 640).boundedTo(roomFor(*parent).size()));
  }

 protected:
  void resizeEvent(QResizeEvent*) override { refresh(); }

 private:
  void refresh() {
    for (const auto& [control, applies] : rules_) control->setEnabled(applies());
    order_(
        style_,
        [self = QPointer(this)](const Figure& figure) {
          if (!self) return;
          self->preview_->showFigure(figure);
          const QSize pixels = figure.size * figure.pixelRatio;
          self->size_->setText(say("{} × {} pixels as PNG", pixels.width(), pixels.height()));
        },
        true);
  }

  FigureStyle& style_;
  FigureOrder order_;
  std::vector<std::pair<QWidget*, std::function<bool()>>> rules_;  ///< When each control applies.
  FigurePreview* preview_ = named(new FigurePreview, "figurePreview");
  QLabel* size_ = new ElidedLabel("figureSize");
};

}  // namespace

void askForFigure(QWidget* parent, Session& session, const Plane& plane, FigureStyle& style,
                  const Path& suggestion, const FigureOrder& order) {
  auto* prompt = new FigurePrompt(parent, plane, style, order);
  QObject::connect(prompt, &QDialog::accepted, parent, [parent, &session, &style, suggestion, order] {
    askWhereToSave(parent, "Save figure", suggestion, figureFilters,
                   [&session, style, order](const Path& path) {
                     order(
                         style,
                         [&session, path](const Figure& figure) {
                           session.save(path, [&] { saveFigure(figure, path); });
                         },
                         false);
                   });
  });
  prompt->open();
}

}  // namespace fscope::ui
