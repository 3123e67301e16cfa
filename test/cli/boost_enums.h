// Include before PCL's file readers. Through Boost 1.74 they make a constant of each enumerator's
// neighbours, which are out of range, and clang refuses that.
#pragma once

#include <boost/mpl/integral_c.hpp>
#include <type_traits>

template <typename Enum, Enum kValue>
  requires std::is_enum_v<Enum>
struct mpl_::integral_c<Enum, kValue> {
  using type = integral_c;
  using value_type = Enum;
  using tag = integral_c_tag;
  static constexpr Enum value = kValue;
};
