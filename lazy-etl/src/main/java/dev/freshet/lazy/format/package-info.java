/** What a file format must provide to be queried lazily. */
@NullMarked
package dev.freshet.lazy.format;

import org.jspecify.annotations.NullMarked;
