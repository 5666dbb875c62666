#include "ui/views/picture_feed.h"

#include "core/data/text.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr const char* picturePurpose = "Transforming";
constexpr Index largeJobSamples = Index{1} << 24;

std::string forecastOf(const SizeReport& size) {
  if (!size.canRun) return size.whyNot;
  return fmt::format("Needs {}{} of {} available{}", size.estimated ? "about " : "",
                     formatBytes(size.peakBytes), formatBytes(size.budgetBytes),
                     size.fits ? "" : fmt::format(", in {} slabs", size.slabs));
}

Delivery fulfil(const Order& order, const Job& job, Engine& engine, const Progress& progress) {
  Picture picture = engine.picture(job, order.request, progress);
  if (!std::ranges::all_of(picture.cells, [](PictureCell cell) {
        return std::isfinite(cell.value) && std::isfinite(cell.phase);
      }))
    fail("the picture has values that are not finite");
  return {order, job.shapeOf(order.request.layer), std::move(picture)};
}

}  // namespace

PictureFeed::PictureFeed(Session& session) : session_(session) {
  connect(&session, &Session::cancelled, this, [this] { cancelled_ = underWay_.has_value(); });
}

void PictureFeed::renew() {
  renewing_ = true;
  cancelled_ = false;
  reported_.reset();
  predicted_.reset();
}

void PictureFeed::fetch(const std::vector<Pane*>& panes) {
  const Document* document = session_.current();
  const auto spectrum =
      document != nullptr ? std::optional(contentOf(*document, Layer::Spectrum)) : std::nullopt;
  const bool filters = document != nullptr && document->job().canInvert() && document->recipe().hasMasks();
  if (report_ && (!filters || (reported_ && reported_->dataId != document->dataId()))) {
    report_.reset();
    reported_.reset();
    emit filterReported();
  }
  if (!spectrum || (predicted_ && predicted_ != spectrum)) {
    predicted_.reset();
    emit forecast({});
  }
  if (underWay_) {
    // A preview finishes, or a drag would show nothing.
    const bool isDragged =
        document != nullptr && document->isPreviewing() && document->dataId() == underWay_->dataId;
    if (underWay_ != spectrum && !isDragged && !std::exchange(superseded_, true))
      session_.tasks().cancel(picturePurpose);
    return;
  }
  const bool wasCancelled = std::exchange(cancelled_, false);
  if (document == nullptr) return;

  std::vector<Wish> wishes;
  for (Pane* pane : panes) {
    if (renewing_) pane->retry();
    for (Order& order : renewing_ ? pane->orders(pane->devicePixelRatio()) : pane->missing())
      wishes.push_back({pane, std::move(order)});
  }
  renewing_ = false;
  auto report = filters ? std::optional(contentOf(*document, Layer::Result)) : std::nullopt;
  if (report == reported_) report.reset();
  if (wishes.empty() && !report) return;
  if (report) reported_ = report;
  // What was waiting for the cancelled task to end does not start either.
  if (wasCancelled) {
    superseded_ = false;
    return settle(wishes, {Outcome::Kind::Stopped});
  }

  const Job& job = document->job();
  const bool predict =
      !job.provisional && !predicted_ && elementCount(job.transform().paddedShape) >= largeJobSamples;
  if (predict) predicted_ = spectrum;
  underWay_ = spectrum;
  superseded_ = false;
  session_.tasks().request(picturePurpose, makeTask(job, wishes, report.has_value(), predict),
                           [this, wishes](const Outcome& outcome) { settle(wishes, outcome); });
}

Worker::Task PictureFeed::makeTask(const Job& job, const std::vector<Wish>& wishes, bool report,
                                   bool predict) {
  return [this, &tasks = session_.tasks(), job, wishes, report, predict](Engine& engine,
                                                                         const Progress& progress) {
    if (predict) tasks.post([this, needs = forecastOf(planJob(engine, job))] { emit forecast(text(needs)); });
    const auto start = std::chrono::steady_clock::now();
    const auto elapsed = [&] {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::vector<std::shared_ptr<const Delivery>> made;
    for (const Wish& wish : wishes) {
      auto twin = std::ranges::find(made, wish.order, &Delivery::order);
      if (twin == made.end())
        twin = made.insert(twin, std::make_shared<const Delivery>(fulfil(wish.order, job, engine, progress)));
      const std::shared_ptr<const Delivery> delivery = *twin;
      // The pictures of a quick frame appear together; those of a slow one as they come.
      tasks.post([this, pane = wish.pane, delivery, isSlow = elapsed() > 0.05] {
        pane->receive(delivery);
        if (isSlow) emit changed();
      });
    }
    if (report) {
      tasks.post([this, found = engine.filterReport(job, progress)] {
        report_ = found;
        emit filterReported();
      });
    }
    tasks.post(
        [this, seconds = elapsed(), onGpu = engine.lastRun().device.isGpu()] { emit timed(seconds, onGpu); });
  };
}

void PictureFeed::settle(const std::vector<Wish>& wishes, const Outcome& outcome) {
  underWay_.reset();
  if (superseded_) {
    reported_.reset();
  } else if (!session_.check(outcome)) {
    report_.reset();
    emit filterReported();
    const QString reason = outcome.kind == Outcome::Kind::Failed ? text(outcome.error) : cancelledText;
    for (const Wish& wish : wishes) {
      if (!wish.pane->holds(wish.order)) wish.pane->refuse(wish.order.content, reason);
    }
  }
  emit changed();
}

void PictureFeed::fetchFigure(Pane& pane, const std::function<void(const Figure&)>& use) {
  // Spectra keep the screen's cells, in which a peak of one bin is still large enough to see.
  const std::vector<Order> orders =
      pane.orders(isSpectral(pane.role()) ? pane.devicePixelRatio() : figurePixelRatio);
  const auto deliveries = std::make_shared<std::vector<Delivery>>();
  session_.tasks().enqueue(
      "Drawing a figure",
      [job = session_.current()->job(), orders, deliveries](Engine& engine, const Progress& progress) {
        for (const Order& order : orders) deliveries->push_back(fulfil(order, job, engine, progress));
      },
      [this, &pane, scene = pane.scene(), deliveries, use](const Outcome& outcome) {
        // Without a picture on the screen there is no range for the figure's colours.
        if (outcome.kind == Outcome::Kind::Done && scene.picture.image.isNull())
          return session_.reportError(say("{} shows no picture, so it gives no figure.", scene.title));
        if (session_.check(outcome))
          session_.attempt([&] { use(pane.figureOf(withPictures(scene, *deliveries))); });
      });
}

}  // namespace fscope::ui
