/** Lazy ETL, after Kargın and others (VLDB 2013): metadata is loaded at once, and data when a query needs it. Start at {@link dev.freshet.lazy.LazyRepository}. */
@NullMarked
package dev.freshet.lazy;

import org.jspecify.annotations.NullMarked;
