// A page opened from file:// may not start a worker from a file, so the theme's search would be
// off. It may start one from text, which the build puts beside the search index.
if (location.protocol === "file:") {
  const RealWorker = Worker;
  window.Worker = class extends EventTarget {
    postMessage(message) {
      if (!window.searchWorkerSource) return;
      if (!this.worker) {
        const source = new Blob([window.searchWorkerSource], { type: "text/javascript" });
        this.worker = new RealWorker(URL.createObjectURL(source));
        this.worker.onmessage = ({ data }) =>
          this.dispatchEvent(new MessageEvent("message", { data }));
      }
      this.worker.postMessage(message);
    }
  };
}
