//! Macros for pyo3's boilerplate.

/// Lets a core value be returned as a Python object of some class.
macro_rules! returned_as {
    ($core:ty => $class:ty, |$value:ident, $py:ident| $make:expr) => {
        impl<'py> IntoPyObject<'py> for crate::args::Wrap<$core> {
            type Target = $class;
            type Output = Bound<'py, $class>;
            type Error = PyErr;

            #[inline]
            fn into_pyobject(self, $py: Python<'py>) -> PyResult<Self::Output> {
                let $value = self.0;
                $make
            }
        }
    };
}

/// Gives each of these errors of the core an exception of one class, with the error's own message.
macro_rules! raised_as {
    ($class:ident: $($error:ty),*) => {$(
        impl crate::errors::Raise for $error {
            #[cold]
            fn raised(self) -> PyErr {
                $class::new_err(self.to_string())
            }
        }
    )*};
}

/// A class of the package, such as `mahjong.Seat`, or a name in another module. It is imported once.
macro_rules! class {
    ($py:expr, $name:ident) => {
        class!($py, "pieceworks", $name)
    };
    ($py:expr, $module:ident.$name:ident) => {
        class!($py, concat!("pieceworks.", stringify!($module)), $name)
    };
    ($py:expr, $module:expr, $name:ident) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        crate::detach::survive_exit();
        CLASS.import($py, $module, stringify!($name))
    }};
}

/// Gives a class the method `svg`, which calls a `function` of the `pictures` of its game, and
/// lets notebooks show that.
macro_rules! svg_methods {
    ($(#$doc:tt)* $class:ident => $pictures:ident.$function:ident) => {
        #[pymethods]
        impl $class {
            $(#$doc)*
            #[pyo3(signature = (**options))]
            fn svg<'py>(
                slf: &Bound<'py, Self>,
                options: Option<&Bound<'py, pyo3::types::PyDict>>,
            ) -> PyResult<Bound<'py, PyAny>> {
                crate::callbacks::picture(stringify!($pictures), stringify!($function), slf, options)
            }

            fn _repr_svg_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
                Self::svg(slf, None)?.call_method0("_repr_svg_")
            }
        }
    };
}
