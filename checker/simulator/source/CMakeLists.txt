find_package(Iconv REQUIRED)
workbook_library(sim_source STATIC FOLDERS . LINKS base Iconv::Iconv)
