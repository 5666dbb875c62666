#pragma once

namespace fscope {

/// Throws: the build is for processors with AVX2 alone.
[[noreturn]] void refuseProcessor();

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)

template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void runWithAvx2(const Work& work) {
  work();
}

/// Processors without AVX2 are too rare to be worth doubling the time to compile.
template <class Work>
[[gnu::optimize("O1"), gnu::flatten]] void runPlainly(const Work& work) {
  work();
}

/// Runs `work`, inlined whole, with the widest instructions that pay on this processor.
template <class Work>
void runVectorised(const Work& work) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return runWithAvx2(work);
#ifdef FSCOPE_ONLY_AVX2
  refuseProcessor();
#else
  runPlainly(work);
#endif
}

template <class Work>
[[gnu::target("avx512f,avx512dq,avx512vl,fma"), gnu::flatten]] void runWithAvx512(const Work& work) {
  work();
}

inline bool hasAvx512() { return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"); }

/// For work that is written in vectors. Those of 64 bytes need hasAvx512().
template <int Bytes, class Work>
void runWithVectorsOf(const Work& work) {
  if constexpr (Bytes == 64)
    runWithAvx512(work);
  else
    runVectorised(work);
}

#else

template <class Work>
void runVectorised(const Work& work) {
  work();
}

inline bool hasAvx512() { return false; }

template <int Bytes, class Work>
void runWithVectorsOf(const Work& work) {
  work();
}

#endif

}  // namespace fscope

#ifdef __clang__
#define FSCOPE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FSCOPE_INDEPENDENT _Pragma("GCC ivdep")
#endif
