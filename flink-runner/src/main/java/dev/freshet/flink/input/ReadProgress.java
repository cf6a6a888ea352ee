package dev.freshet.flink.input;

import java.util.Map;

/**
 * How fresh the tables will be once they have loaded a position.
 *
 * @param readMicros all that the job read before this time
 * @param sourceMicros by source, all that it committed before this time. One that is not yet known is left out
 */
public record ReadProgress(long position, long readMicros, Map<String, Long> sourceMicros) {}
