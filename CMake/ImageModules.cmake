# Each ImageIO module is a library to load, so the IO library links only those that the manual lists.
set(segtree_image_modules
    ITKIOBMP
    ITKIOGDCM
    ITKIOGIPL
    ITKIOJPEG
    ITKIOMeta
    ITKIOMRC
    ITKIONIFTI
    ITKIONRRD
    ITKIOPNG
    ITKIOTIFF
    ITKIOVTK)
