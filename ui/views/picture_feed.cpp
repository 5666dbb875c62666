#include "ui/views/picture_feed.h"

#include "core/data/text.h"
#include "core/pipeline/frames.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr Index largeJobSamples = Index{1} << 24;

std::string forecastOf(const Forecast& size) {
  if (!size.whyNot.empty()) return size.whyNot;
  return fmt::format(
      "Needs {}{} of {} available{}{}", size.estimated ? "about " : "", formatBytes(size.peakBytes),
      formatBytes(size.budgetBytes), size.fits ? "" : fmt::format(", in {} slabs", size.slabs),
      size.diskBytes > 0 ? fmt::format(", and {} of scratch disk", formatBytes(size.diskBytes)) : "");
}

/// Of a long stack, the frame of the result that is in view; else 0.
Index reportedFrame(const Document& document) {
  const Job& job = document.job();
  if (!comesApart(job, Layer::Result)) return 0;
  const Range frames = job.transform().region[0];
  return std::clamp<Index>(document.view().slice[0] - frames.begin, 0, frames.length() - 1);
}

}  // namespace

PictureFeed::PictureFeed(Session& session) : session_(session), tracker_(session.tasks(), "Transforming") {
  connect(&session, &Session::cancelled, this, [this] { cancelled_ = tracker_.isBusy(); });
}

void PictureFeed::renew() {
  renewing_ = true;
  cancelled_ = false;
  reported_ = {};
  predicted_ = {};
}

void PictureFeed::fetch(const std::vector<Pane*>& panes) {
  const Document* document = session_.current();
  const Identity spectrum = document != nullptr ? identityOf(document->job(), Layer::Spectrum) : Identity();
  const bool filters = document != nullptr && document->job().canInvert() && document->recipe().hasMasks();
  if (report_ && (!filters || documentId_ != document->id())) {
    report_.reset();
    reported_ = {};
    emit filterReported();
  }
  if (!spectrum || (predicted_ && predicted_ != spectrum)) {
    predicted_ = {};
    emit forecast({});
  }
  if (isRefining_ && std::ranges::any_of(panes, &Pane::isMoving)) tracker_.want({});
  tracker_.want(spectrum, document != nullptr && document->isPreviewing() && document->id() == documentId_);
  if (tracker_.isBusy()) return;
  const bool wasCancelled = std::exchange(cancelled_, false);
  if (document == nullptr) return;

  std::vector<Request> requests;
  for (Pane* pane : panes) {
    if (renewing_) pane->retry();
    pane->setOnGpu(onGpu_);
    for (PictureKey& key : renewing_ ? pane->keys() : pane->missing())
      requests.push_back({pane, std::move(key), pane->document()->job()});
  }
  renewing_ = false;
  const Identity result =
      filters ? Identity::of(identityOf(document->job(), Layer::Result), reportedFrame(*document))
              : Identity();
  const bool reports = filters && result != reported_;
  if (requests.empty() && !reports) return;
  if (reports) reported_ = result;
  isRefining_ = !reports && std::ranges::all_of(requests, [](const Request& request) {
    return request.pane->scene().plane.isTurnedVolume() && request.key.request.camera->mostCells == 0;
  });
  documentId_ = document->id();
  // What was waiting for the cancelled task to end does not start either.
  if (wasCancelled) return settle(requests, {Outcome::Kind::Stopped}, true);

  const Job& job = document->job();
  const bool predict =
      !job.provisional && !predicted_ && elementCount(job.transform().paddedShape) >= largeJobSamples;
  if (predict) predicted_ = spectrum;
  tracker_.start(makeTask(job, requests, reports, predict),
                 std::bind_front(&PictureFeed::settle, this, requests));
}

Worker::Task PictureFeed::makeTask(const Job& job, const std::vector<Request>& requests, bool report,
                                   bool predict) {
  return [this, &tasks = session_.tasks(), job, requests, report, predict,
          frame = reportedFrame(*session_.current())](Engine& engine, const Progress& progress) {
    if (predict) {
      std::vector<PictureRequest> turned;
      for (const Request& request : requests) {
        if (request.key.request.camera && request.job.data().token() == job.data().token())
          turned.push_back(request.key.request);
      }
      tasks.post([this, needs = forecastOf(engine.forecast(job, turned))] { emit forecast(text(needs)); });
    }
    const auto start = std::chrono::steady_clock::now();
    const auto elapsed = [&] {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::vector<std::shared_ptr<const MadePicture>> made;
    for (const Request& request : requests) {
      auto twin = std::ranges::find(made, request.key, &MadePicture::key);
      if (twin == made.end())
        twin = made.insert(
            twin, std::make_shared<const MadePicture>(fulfil(request.key, request.job, engine, progress)));
      // The pictures of a quick frame appear together; those of a slow one as they come.
      tasks.post([this, pane = request.pane, picture = *twin, isSlow = elapsed() > 0.05] {
        pane->receive(picture);
        if (isSlow) emit changed();
      });
    }
    if (report) {
      tasks.post([this, found = engine.filterReportAt(job, frame, progress)] {
        report_ = found;
        emit filterReported();
      });
    }
    tasks.post([this, seconds = elapsed(), onGpu = engine.lastRun().device.isGpu()] {
      onGpu_ = onGpu;
      emit timed(seconds, onGpu);
    });
  };
}

void PictureFeed::settle(const std::vector<Request>& requests, const Outcome& outcome, bool isLatest) {
  const Document* document = session_.find(documentId_);
  if (document != nullptr && document->file().hasFilled && *document->file().hasFilled &&
      toldOfFill_.insert(documentId_).second)
    emit session_.noticed(
        {.text = say("{}: its non-finite values are filled with the mean", document->origin().name),
         .documentId = documentId_});
  if (!isLatest) {
    reported_ = {};
  } else if (!session_.check(outcome)) {
    report_.reset();
    emit filterReported();
    const QString reason = outcome.kind == Outcome::Kind::Failed ? text(outcome.error) : cancelledText;
    for (const Request& request : requests) {
      if (!request.pane->holds(request.key)) request.pane->refuse(request.key, reason);
    }
  }
  emit changed();
}

}  // namespace fscope::ui
