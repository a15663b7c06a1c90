export default {
  ...{ performance, Performance, PerformanceEntry, PerformanceMark, PerformanceMeasure },
  ...{ PerformanceObserver, PerformanceObserverEntryList, PerformanceResourceTiming },
};
