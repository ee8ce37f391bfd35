// A stream, and a graph of launches that is recorded once and replayed. Lecture 8 explains both.
#pragma once

#include "workbook.cuh"

class Stream {
 public:
  Stream() { CHECK_CUDA(cudaStreamCreate(&stream_)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

class Graph {
 public:
  // Records what `launch()` puts in the stream. None of it runs yet.
  template <typename Launch>
  Graph(cudaStream_t stream, Launch launch) {
    CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch();
    cudaGraph_t recorded = nullptr;
    CHECK_CUDA(cudaStreamEndCapture(stream, &recorded));
    CHECK_CUDA(cudaGraphInstantiate(&ready_, recorded, 0));
    CHECK_CUDA(cudaGraphDestroy(recorded));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphExecDestroy(ready_); }

  void replay(cudaStream_t stream) const { CHECK_CUDA(cudaGraphLaunch(ready_, stream)); }

 private:
  cudaGraphExec_t ready_ = nullptr;
};
