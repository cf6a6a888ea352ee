@NullMarked
package dev.freshet.adsa.meter;

import org.jspecify.annotations.NullMarked;
