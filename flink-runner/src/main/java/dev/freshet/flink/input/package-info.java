/** Files and topics, read on threads of their own into one numbered sequence. Nothing here knows Flink. */
@NullMarked
package dev.freshet.flink.input;

import org.jspecify.annotations.NullMarked;
