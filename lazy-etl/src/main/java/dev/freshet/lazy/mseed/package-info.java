/** miniSEED 2 and 3. Written by hand, since the one Java library for it misreads many public files. */
@NullMarked
package dev.freshet.lazy.mseed;

import org.jspecify.annotations.NullMarked;
