#pragma once

#include <QDialog>
#include <QPushButton>
#include <QString>
#include <QVBoxLayout>
#include <QWidget>

namespace fscope::ui {

/// A dialog with one button to accept and one to cancel, which deletes itself when it closes.
class Prompt : public QDialog {
 public:
  Prompt(QWidget* parent, const QString& title, const QString& acceptCaption);

  QVBoxLayout& content() { return *content_; }
  QPushButton& acceptButton() { return *accept_; }

 private:
  QVBoxLayout* content_;
  QPushButton* accept_;
};

}  // namespace fscope::ui
