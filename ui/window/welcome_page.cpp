#include "ui/window/welcome_page.h"

#include <QApplication>
#include <QFont>
#include <QGridLayout>
#include <QLabel>
#include <QPalette>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/examples/examples.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

QWidget* makeWelcomePage(Session& session, QAction& open) {
  auto* page = named(new QWidget, "welcome");
  auto* column = new QVBoxLayout(page);
  const auto addLine = [&](const QString& line) {
    QLabel* label = plainLabel(line);
    column->addWidget(label, 0, Qt::AlignHCenter);
    return label;
  };
  column->addStretch(2);
  addLine({})->setPixmap(QApplication::windowIcon().pixmap(72));
  QFont large = page->font();
  large.setPointSizeF(large.pointSizeF() * 1.9);
  addLine("Drop a file to see its spectrum")->setFont(large);
  addLine("Pictures, TIFF, MRC, DM, DICOM, NIfTI, HDF5, FITS, NumPy, text and more")
      ->setForegroundRole(QPalette::PlaceholderText);
  column->addSpacing(8);
  QPushButton* opener = pushButton("Open…", "welcomeOpen", open.toolTip(), [&open] { open.trigger(); });
  opener->setMinimumSize(140, 32);
  column->addWidget(opener, 0, Qt::AlignHCenter);
  column->addSpacing(24);
  addLine("Or try an example")->setForegroundRole(QPalette::PlaceholderText);
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(12);
  const auto rows = static_cast<int>(examples().size() + 1) / 2;
  for (const Example& example : examples()) {
    const auto index = static_cast<int>(&example - examples().data());
    const int row = index % rows, first = 1 + 2 * (index / rows);
    grid->addWidget(pushButton(text(example.title), say("welcome-{}", example.name), {},
                               [&session, &example] { session.opener().openExample(example.name); }),
                    row, first);
    grid->addWidget(plainLabel(text(example.description)), row, first + 1);
  }
  for (const int margin : {0, 5}) grid->setColumnStretch(margin, 1);
  column->addLayout(grid);
  column->addStretch(3);
  return scrolling(page);
}

}  // namespace fscope::ui
