#include "ui/window/notice_board.h"

#include <QColor>
#include <QHBoxLayout>
#include <QLabel>
#include <QLayout>
#include <QPaintEvent>
#include <QPainter>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace fscope::ui {
namespace {

constexpr std::size_t noticesInSight = 3;
constexpr int noticesKept = 20;
constexpr int longestNotice = 600;

class TintedStrip : public QWidget {
 public:
  explicit TintedStrip(QColor tint) : tint_(tint) {}

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), withAlpha(tint_, 45));
    painter.fillRect(0, 0, 3, height(), tint_);
  }

 private:
  QColor tint_;
};

}  // namespace

NoticeBoard::NoticeBoard(QWidget& pictures) : QWidget(pictures.parentWidget()), pictures_(pictures) {
  setAutoFillBackground(true);
  pictures.installEventFilter(this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 2, 0, 2);
  layout->setSpacing(2);
  hide();
}

QWidget* NoticeBoard::makeCard(const Notice& notice) {
  auto* card = new TintedStrip(notice.isError ? QColor(0xe04a3f) : QColor(0x3484e4));
  QLabel* label = noteLabel("notice");
  label->setText(notice.text.size() > longestNotice ? notice.text.left(longestNotice).simplified() + "…"
                                                    : notice.text.simplified());
  auto* row = new QHBoxLayout(card);
  row->setContentsMargins(12, 3, 4, 3);
  row->addWidget(label, 1);
  for (const Notice::Remedy& remedy : notice.remedies) {
    row->addWidget(pushButton(remedy.caption, "remedy-" + QString(remedy.caption).remove('&'), {},
                              [this, card, apply = remedy.apply] {
                                dismiss(card);
                                apply();
                              }));
  }
  auto* close = named(new QToolButton, "dismiss", "Dismiss (Esc)");
  close->setIcon(drawnIcon(Icon::Close));
  close->setAutoRaise(true);
  connect(close, &QToolButton::clicked, this, [this, card] { dismiss(card); });
  row->addWidget(close);
  return card;
}

void NoticeBoard::post(const Notice& notice) {
  const auto isPlain = [](const Card& card) { return card.notice.remedies.empty(); };
  auto old = std::ranges::find_if(cards_, [&](const Card& card) {
    return isPlain(card) && card.notice.text == notice.text && card.notice.documentId == notice.documentId;
  });
  const auto isAlike = [&](const Card& card) {
    return isPlain(card) && card.notice.documentId == notice.documentId;
  };
  if (old == cards_.end() && std::ranges::count_if(cards_, isAlike) >= noticesKept)
    old = std::ranges::find_if(cards_, isAlike);
  if (old != cards_.end()) dismiss(old->widget);
  cards_.push_back({notice, makeCard(notice)});
  layout()->addWidget(cards_.back().widget);
  showLatest();
}

void NoticeBoard::dismissIf(const std::function<bool(const Notice&)>& goes) {
  for (const Card& card : std::vector(cards_)) {
    if (goes(card.notice)) dismiss(card.widget);
  }
}

void NoticeBoard::dismissAll() {
  dismissIf([this](const Notice& notice) { return notice.remedies.empty() && applies(notice); });
}

void NoticeBoard::dismissErrors() {
  dismissIf([](const Notice& notice) {
    return notice.remedies.empty() && notice.isError && notice.documentId == 0;
  });
}

void NoticeBoard::dismissThoseOf(int documentId) {
  dismissIf([&](const Notice& notice) { return notice.documentId == documentId; });
}

void NoticeBoard::retract(const QString& text) {
  dismissIf([&](const Notice& notice) { return notice.text == text; });
}

void NoticeBoard::showThoseOf(int documentId) {
  documentId_ = documentId;
  showLatest();
}

QStringList NoticeBoard::texts() const {
  QStringList all;
  for (const Card& card : cards_) {
    if (applies(card.notice)) all << card.notice.text;
  }
  return all;
}

void NoticeBoard::dismiss(const QWidget* widget) {
  const auto card = std::ranges::find(cards_, widget, &Card::widget);
  if (card == cards_.end()) return;
  card->widget->hide();
  card->widget->deleteLater();
  cards_.erase(card);
  showLatest();
}

void NoticeBoard::showLatest() {
  std::size_t count = 0;
  for (auto card = cards_.rbegin(); card != cards_.rend(); ++card)
    card->widget->setVisible(applies(card->notice) && count++ < noticesInSight);
  takePlace();
  setVisible(count > 0);
}

void NoticeBoard::takePlace() {
  QRect area = pictures_.geometry();
  area.setTop(area.bottom() + 1 - std::clamp(heightForWidth(area.width()), 0, area.height()));
  setGeometry(area);
}

bool NoticeBoard::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::Move) takePlace();
  return false;
}

}  // namespace fscope::ui
