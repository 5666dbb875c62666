#include "tests/ui/driver.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QChar>
#include <QCoreApplication>
#include <QDialog>
#include <QFileDialog>
#include <QKeyCombination>
#include <QKeySequence>
#include <QLineEdit>
#include <QMessageLogContext>
#include <QMimeData>
#include <QModelIndex>
#include <QStandardPaths>
#include <QTest>
#include <QUrl>
#include <QWheelEvent>
#include <QWindow>

#include "ui/widgets/form.h"
#include "ui/window/application.h"

namespace fscope::ui {
namespace {

WindowOptions sized(WindowOptions options) {
  if (!options.size) options.size = QSize(1280, 800);
  return options;
}

QPoint inWindow(const QWidget& widget, QPointF place) {
  return widget.mapTo(widget.window(), place).toPoint();
}

}  // namespace

std::unique_ptr<QApplication> startApplication(char** arguments) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QStandardPaths::setTestModeEnabled(true);
  // The offscreen platform remarks on each thing that it leaves out.
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
    if (!message.startsWith("This plugin does not") && !message.startsWith("QStandardPaths"))
      fmt::print(stderr, "{}\n", message);
  });
  return std::make_unique<Application>(arguments);
}

QString controlName(const char* prefix, const QString& label) {
  return say("{}-{}", prefix, label.toLower().replace(' ', '-').remove("…"));
}

Driver::Driver(const EngineOptions& engine, WindowOptions options)
    : session(engine), window(session, sized(std::move(options))) {
  window.show();
  settle();
}

Document& Driver::document() const {
  if (session.current() == nullptr) fail("no file is open: {}", notices());
  return *session.current();
}

Pane& Driver::pane(Role role) const {
  Pane* found = window.grid().pane(role);
  if (found == nullptr) fail("picture {} is not shown: {}", static_cast<int>(role), notices());
  return *found;
}

void Driver::settle() {
  if (!window.settle(std::chrono::minutes(2))) fail("the window hangs");
}

void Driver::finish() {
  if (waits) settle();
}

void Driver::press(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers, Qt::MouseButton button) {
  QTest::mousePress(widget.window()->windowHandle(), button, modifiers, inWindow(widget, place));
}

void Driver::move(QWidget& widget, QPointF place) {
  QTest::mouseMove(widget.window()->windowHandle(), inWindow(widget, place));
}

void Driver::release(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers,
                     Qt::MouseButton button) {
  QTest::mouseRelease(widget.window()->windowHandle(), button, modifiers, inWindow(widget, place));
}

void Driver::wheel(QWidget& widget, QPointF place, int notches) {
  QWheelEvent event(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, Qt::NoButton, {},
                    Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
}

void Driver::click(QWidget& widget, QPointF place, Qt::KeyboardModifiers modifiers) {
  QWindow* target = widget.window()->windowHandle();
  const QPoint point = inWindow(widget, place);
  QTest::mouseMove(target, point);
  QTest::mouseClick(target, Qt::LeftButton, modifiers, point);
  finish();
}

void Driver::click(const QString& button) {
  auto& found = find<QAbstractButton>(button);
  click(found, QPointF(std::min(10, found.width() / 2), found.height() / 2.0));
}

void Driver::clickRow(const QString& view, int row, Qt::KeyboardModifiers modifiers) {
  auto& found = find<QAbstractItemView>(view);
  const QModelIndex index = found.model()->index(row, 0);
  if (!index.isValid()) fail("'{}' has no row {}", view, row);
  found.scrollTo(index);
  click(*found.viewport(), QPointF(60, found.visualRect(index).center().y()), modifiers);
}

void Driver::drag(QWidget& widget, QPointF from, QPointF to) {
  constexpr int moves = 4;
  // In the window's coordinates, since the widget may be replaced while it is held.
  QWidget& top = *widget.window();
  from = widget.mapTo(&top, from);
  to = widget.mapTo(&top, to);
  move(top, from);
  press(top, from);
  for (int step = 1; step <= moves; ++step) move(top, from + (to - from) * step / moves);
  release(top, to);
  finish();
}

void Driver::keys(const QString& sequence) {
  QWidget* target =
      QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
  if (!target->isActiveWindow()) {
    target->activateWindow();
    if (!QTest::qWaitForWindowActive(target)) fail("the window does not take the keyboard");
  }
  const QKeyCombination key = QKeySequence(sequence)[0];
  QTest::keyClick(target->windowHandle(), key.key(), key.keyboardModifiers());
  finish();
}

void Driver::type(const QString& field, const QString& words, bool enter) {
  auto& line = find<QLineEdit>(field);
  line.selectAll();
  QTest::keyClick(&line, Qt::Key_Delete);
  for (const QChar letter : words) {
    QKeyEvent event(QEvent::KeyPress, Qt::Key_unknown, {}, letter);
    QApplication::sendEvent(&line, &event);
  }
  QKeyEvent event(QEvent::KeyPress, Qt::Key_Return, {});
  if (enter) QApplication::sendEvent(&line, &event);
  finish();
}

void Driver::choose(const QString& box, const QString& caption) {
  auto& found = find<QComboBox>(box);
  const int item = found.findText(caption, Qt::MatchStartsWith);
  if (item < 0 || !found.isEnabled()) fail("'{}' does not offer '{}'", box, caption);
  found.showPopup();
  found.view()->setCurrentIndex(found.model()->index(item, 0));
  QTest::keyClick(found.view(), Qt::Key_Return);
  finish();
}

void Driver::enter(const QString& control, const QString& value) {
  if (window.findChild<QLineEdit*>(control) != nullptr) return type(control, value);
  const auto& box = find<QComboBox>(control);
  choose(control, box.itemText(box.findData(value)));
}

void Driver::fillIn(Method method, const QString& other) {
  window.panels().raise("methods");
  finish();
  choose("method", text(method.info().about.title));
  for (const Parameter& parameter : method.parameters()) {
    const QString control = controlName("method", text(parameter.label()));
    if (parameter.holds<OtherInput>())
      choose(control, parameter.spec.needsFlag ? "none" : other);
    else
      enter(control, declaredFields({{parameter}}).front().value);
  }
}

void Driver::trigger(const QString& action) {
  auto* found = window.findChild<QAction*>(action);
  if (found == nullptr) fail("there is no action '{}'", action);
  if (found->isEnabled()) found->trigger();
  finish();
}

void Driver::drop(const QStringList& paths) {
  QList<QUrl> urls;
  for (const QString& path : paths)
    urls << (path.startsWith("file://") ? QUrl::fromEncoded(path.toUtf8()) : QUrl::fromLocalFile(path));
  QMimeData offer;
  offer.setUrls(urls);
  const QPoint middle = window.rect().center();
  QDragEnterEvent entering(middle, Qt::CopyAction, &offer, Qt::LeftButton, {});
  QApplication::sendEvent(window.windowHandle(), &entering);
  QDropEvent dropping(middle, Qt::CopyAction, &offer, Qt::LeftButton, {});
  if (entering.isAccepted()) QApplication::sendEvent(window.windowHandle(), &dropping);
  finish();
}

void Driver::answerFileDialog(const QString& path) {
  auto& dialog = find<QFileDialog>();
  dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
  static_cast<QDialog&>(dialog).accept();
  finish();
}

QPointF Driver::pixelOf(Role role, double row, double column) const {
  return pane(role).framing().transform().map(QPointF(column, row));
}

QPointF Driver::pixelOfBin(double row, double column) const {
  const Plane& plane = pane(Role::Spectrum).scene().plane;
  return pixelOf(Role::Spectrum, plane.row.origin + row, plane.column.origin + column);
}

}  // namespace fscope::ui
