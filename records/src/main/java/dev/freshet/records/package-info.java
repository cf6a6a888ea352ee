/** What every module shares. This package holds the one exception that reaches users. */
@NullMarked
package dev.freshet.records;

import org.jspecify.annotations.NullMarked;
