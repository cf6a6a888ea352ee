@NullMarked
package dev.freshet.pipeline.copybook;

import org.jspecify.annotations.NullMarked;
