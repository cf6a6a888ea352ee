@NullMarked
package dev.freshet.flink.embedded;

import org.jspecify.annotations.NullMarked;
