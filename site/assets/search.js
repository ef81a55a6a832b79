// Adjusts the theme's search worker. It must be loaded before the theme's own script.

// The index holds single Han characters. Left to cut a query itself, the theme loses the last one.
{
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    const isQuery = typeof message?.data === "string";
    const data = isQuery && message.data.replace(/\p{sc=Han}(?=\p{sc=Han})/gu, "$& ");
    post.call(this, isQuery ? { ...message, data } : message, ...rest);
  };
}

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
