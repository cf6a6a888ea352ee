/** The active data staging area. {@link dev.freshet.adsa.StagingArea} shows how its parts are put together. */
@NullMarked
package dev.freshet.adsa;

import org.jspecify.annotations.NullMarked;
