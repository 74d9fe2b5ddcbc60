//! The standard library's types that hold one value. A schema reads these with their own `Deserialize`.

use std::any::type_name;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

macro_rules! scalars {
    ($($variant:ident $type:ty,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Scalar {
            $($variant,)*
        }

        impl Scalar {
            pub const ALL: &[Scalar] = &[$(Scalar::$variant,)*];

            /// As `std::any::type_name` has it.
            pub fn type_name(self) -> &'static str {
                match self {
                    $(Scalar::$variant => type_name::<$type>(),)*
                }
            }

            pub(super) fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
                match self {
                    $(Scalar::$variant => <$type>::deserialize(deserializer).map(drop),)*
                }
            }
        }
    };
}

scalars! {
    Bool bool, Char char, Text String, Path PathBuf, Duration Duration, F32 f32, F64 f64,
    I8 i8, I16 i16, I32 i32, I64 i64, I128 i128, Isize isize,
    U8 u8, U16 u16, U32 u32, U64 u64, U128 u128, Usize usize,
    NonZeroI8 NonZero<i8>, NonZeroI16 NonZero<i16>, NonZeroI32 NonZero<i32>, NonZeroI64 NonZero<i64>,
    NonZeroU8 NonZero<u8>, NonZeroU16 NonZero<u16>, NonZeroU32 NonZero<u32>, NonZeroU64 NonZero<u64>,
    NonZeroUsize NonZero<usize>,
    IpAddr IpAddr, Ipv4Addr Ipv4Addr, Ipv6Addr Ipv6Addr,
    SocketAddr SocketAddr, SocketAddrV4 SocketAddrV4, SocketAddrV6 SocketAddrV6,
}

impl Scalar {
    pub fn is_number(self) -> bool {
        let name = self.type_name();
        name.contains("NonZero") || name.starts_with(['i', 'u', 'f'])
    }

    pub(super) fn of_type(name: &str) -> Option<Scalar> {
        Scalar::ALL.iter().copied().find(|scalar| scalar.type_name() == name)
    }
}
