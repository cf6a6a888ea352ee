/** What {@code freshet lazy} shows beside an answer: its explanation, and its page. */
@NullMarked
package dev.freshet.cli.lazy;

import org.jspecify.annotations.NullMarked;
