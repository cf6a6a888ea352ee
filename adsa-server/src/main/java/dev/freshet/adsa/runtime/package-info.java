/** The active data staging area. {@link dev.freshet.adsa.runtime.PlanRuntime} shows how its parts are put together. */
@NullMarked
package dev.freshet.adsa.runtime;

import org.jspecify.annotations.NullMarked;
