#include "ui/dialogs/prompt.h"

#include <QDialogButtonBox>

#include "ui/widgets/controls.h"

namespace fscope::ui {

Prompt::Prompt(QWidget* parent, const QString& title, const QString& acceptCaption, bool canCancel)
    : QDialog(parent), content_(new QVBoxLayout) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(title);
  setMinimumWidth(460);
  // A button becomes the default only of a dialog that it is in already.
  auto* buttons =
      new QDialogButtonBox(canCancel ? QDialogButtonBox::Cancel : QDialogButtonBox::NoButton, this);
  accept_ = named(buttons->addButton(acceptCaption, QDialogButtonBox::AcceptRole), "accept");
  accept_->setDefault(true);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(content_, 1);
  layout->addWidget(buttons);
}

}  // namespace fscope::ui
