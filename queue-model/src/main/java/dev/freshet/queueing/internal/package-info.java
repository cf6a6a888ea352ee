/** What the library's packages share, and its users do not need. */
@NullMarked
package dev.freshet.queueing.internal;

import org.jspecify.annotations.NullMarked;
